/** @import { Point, Rectangle } from "./types.js" */
import { clamp, lerp } from "./timeline.js";

const LEAST_SCALE = 0.02;
const MOST_SCALE = 60;
const SETTLE_PER_S = 5;

/** Maps metres, with y up, to the canvas's CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  /** Pixels a metre. */
  scale = 8;
  width = 1;
  height = 1;

  /** @param {number} x @param {number} y @returns {Point} */
  toScreen(x, y) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 - (y - this.y) * this.scale,
    ];
  }

  /** @param {number} left @param {number} top @returns {Point} */
  toWorld(left, top) {
    return [
      this.x + (left - this.width / 2) / this.scale,
      this.y - (top - this.height / 2) / this.scale,
    ];
  }

  /** @returns {Rectangle} */
  get area() {
    return [...this.toWorld(0, this.height), ...this.toWorld(this.width, 0)];
  }

  /** @param {number} x @param {number} y @param {number} margin in metres */
  sees(x, y, margin) {
    const [left, bottom, right, top] = this.area;
    return x > left - margin && x < right + margin && y > bottom - margin && y < top + margin;
  }

  /** Keeps the world point under (left, top) where it is.
   * @param {number} factor @param {number} left @param {number} top */
  zoom(factor, left, top) {
    const [x, y] = this.toWorld(left, top);
    this.scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    const [driftedX, driftedY] = this.toWorld(left, top);
    this.x += x - driftedX;
    this.y += y - driftedY;
  }

  /** @param {Rectangle} area */
  fit([left, bottom, right, top]) {
    this.x = (left + right) / 2;
    this.y = (bottom + top) / 2;
    const scale = 0.82 * Math.min(this.width / (right - left), this.height / (top - bottom));
    this.scale = clamp(scale, LEAST_SCALE, MOST_SCALE);
  }

  /** Closes on a point, and jumps to one that is far off the screen.
   * @param {number} x @param {number} y @param {number} seconds */
  chase(x, y, seconds) {
    const share = this.sees(x, y, 0) ? 1 - Math.exp(-SETTLE_PER_S * seconds) : 1;
    this.x = lerp(this.x, x, share);
    this.y = lerp(this.y, y, share);
  }

  /** Makes `pen` draw in metres, about the camera: a canvas's floats are too coarse far out.
   * @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y the origin to use */
  place(pen, x, y) {
    pen.translate(...this.toScreen(x, y));
    pen.scale(this.scale, -this.scale);
  }
}
