/** @import { Point, Rectangle } from "wreckon/protocol" */
import { clamp, lerp } from "../numbers.js";

const LEAST_SCALE = 0.02;
const MOST_SCALE = 60;
/** The share of the clear part that a fitted area takes. */
const FILL = 0.92;
const SETTLE_PER_S = 5;

/** Maps metres, with y up, to the canvas's CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  /** Pixels a metre. */
  scale = 8;
  width = 1;
  height = 1;
  /** @type {Rectangle} The part of the canvas that no panel covers: left, top, right and bottom. */
  clear = [0, 0, 1, 1];

  /** Where on the canvas `x` and `y` are. @returns {Point} */
  get middle() {
    const [left, top, right, bottom] = this.clear;
    return [(left + right) / 2, (top + bottom) / 2];
  }

  /** Nothing moves on the screen. @param {number} width @param {number} height @param {Rectangle} clear */
  resize(width, height, clear = [0, 0, width, height]) {
    const [left, top] = this.middle;
    [this.width, this.height, this.clear] = [width, height, clear];
    this.x += (this.middle[0] - left) / this.scale;
    this.y -= (this.middle[1] - top) / this.scale;
  }

  /** @param {number} x @param {number} y @returns {Point} */
  toScreen(x, y) {
    const [left, top] = this.middle;
    return [left + (x - this.x) * this.scale, top - (y - this.y) * this.scale];
  }

  /** @param {number} left @param {number} top @returns {Point} */
  toWorld(left, top) {
    const [x, y] = this.middle;
    return [this.x + (left - x) / this.scale, this.y - (top - y) / this.scale];
  }

  /** A point's place on the screen or, if it is not in the clear, the place at the edge that is toward it.
   * @param {Point} point @param {number} inset in pixels */
  toEdge(point, inset) {
    const [[left, top], [x, y]] = [this.toScreen(...point), this.middle];
    const [dx, dy] = [left - x, top - y];
    const room = Math.min(
      (x - this.clear[0] - inset) / Math.abs(dx),
      (y - this.clear[1] - inset) / Math.abs(dy),
    );
    const share = clamp(room, 0, 1);
    return {
      left: x + dx * share,
      top: y + dy * share,
      isBeyond: room < 1,
      angle: Math.atan2(dy, dx),
    };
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
    const [width, height] = [this.clear[2] - this.clear[0], this.clear[3] - this.clear[1]];
    const scale = FILL * Math.min(width / (right - left), height / (top - bottom));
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
