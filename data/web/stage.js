/** @import { Picture } from "./paint.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Catalogue, Point, State } from "./types.js" */
/** @import { Scenery } from "./scenery.js" */
import { Camera } from "./camera.js";
import { drawCars, drawHazards, drawTrails } from "./cars.js";
import { find, isForGame, part } from "./dom.js";
import { drawEffects, drawFog, drawTyreMarks } from "./effects.js";
import { showHud } from "./hud.js";
import { drawMinimap } from "./minimap.js";
import { drawGates, drawGround, drawSolids } from "./terrain.js";
import { lerp } from "./timeline.js";

const FOLLOW_SCALE = 9;
/** The camera looks half a turn ahead, so that a fast car and its ghost both fit. */
const LEAD_S = 0.5;
const CLICK_SLOP_PX = 5;
const PICK_PX = 26;
/** A map up to this wide is watched whole; on a larger one the camera follows a car. */
const WHOLE_MAP_M = 260;

/**
 * What is on stage: a live match or a recording.
 * @typedef {object} Show
 * @property {Timeline} [timeline]
 * @property {Catalogue} [catalogue]
 * @property {(version: string) => Scenery | undefined} sceneryFor
 * @property {(seconds: number) => void} tick moves the timeline's clock
 * @property {Layer[]} layers
 */

/**
 * Something drawn on the ground, which may take the pointer before the camera does.
 * @typedef {object} Layer
 * @property {(picture: Picture) => void} draw
 * @property {(point: Point) => ((to: Point) => void) | undefined} [grab] gives a drag's handler
 * @property {(point: Point, car: string | undefined, event: PointerEvent) => boolean} [click]
 */

/** The canvas and its camera. */
export class Stage {
  camera = new Camera();
  /** @type {string | undefined} The car whose damage is shown. */
  chosen;
  following = false;

  #canvas = find("stage", HTMLCanvasElement);
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d", { alpha: false }));
  /** @type {Show | undefined} */
  #show;
  /** @type {Scenery | undefined} */
  #scenery;
  #lastMs = 0;
  #animation = 0;

  constructor() {
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    part("follow").onclick = () => this.#toggleFollowing();
    part("fit").onclick = () => this.#showWholeMap();
    addEventListener("keydown", (event) => {
      if (!this.#show || !isForGame(event)) return;
      if (event.key === "f") this.#toggleFollowing();
      if (event.key === "m") this.#showWholeMap();
      if (event.key === "+" || event.key === "=") this.#zoom(1.25);
      if (event.key === "-") this.#zoom(0.8);
    });
  }

  /** @param {Show | undefined} show */
  present(show) {
    this.#show = show;
    this.#scenery = this.chosen = undefined;
    cancelAnimationFrame(this.#animation);
    this.#lastMs = performance.now();
    if (show) this.#animate(show, this.#lastMs);
  }

  /** @param {string} id */
  follow(id) {
    this.chosen = id;
    if (!this.following) this.camera.scale = Math.max(this.camera.scale, FOLLOW_SCALE);
    this.following = true;
  }

  /** @param {Show} show @param {number} nowMs */
  #animate(show, nowMs) {
    this.#animation = requestAnimationFrame((ms) => this.#animate(show, ms));
    const seconds = Math.max(0, nowMs - this.#lastMs) / 1000;
    this.#lastMs = nowMs;
    show.tick(seconds);
    const { timeline, catalogue } = show;
    if (!timeline || !catalogue) return;
    const { frame, t, state } = timeline.now();
    const scenery = show.sceneryFor(state.map.version) ?? this.#scenery;
    if (!scenery) return;

    this.#fitCanvas();
    const isFirst = !this.#scenery;
    this.#scenery = scenery;
    if (isFirst) this.#frameOpening(frame.after, scenery);
    if (this.following && this.chosen && frame.after.cars[this.chosen]) {
      const { x, y } = frame.poseAt(this.chosen, t);
      const after = frame.after.cars[this.chosen];
      const before = frame.before.cars[this.chosen] ?? after;
      const [vx, vy] = [lerp(before.vx, after.vx, t), lerp(before.vy, after.vy, t)];
      this.camera.chase(x + LEAD_S * vx, y + LEAD_S * vy, isFirst ? Infinity : seconds);
    }
    const { camera, chosen } = this;
    const picture = { pen: this.#pen, camera, catalogue, scenery, chosen, timeline, frame, t };
    drawGround(picture, scenery, state.mode);
    if (chosen) drawGates(picture, scenery, state.cars[chosen]?.next_checkpoint);
    drawTyreMarks(picture);
    drawHazards(picture);
    drawSolids(picture, scenery);
    drawTrails(picture);
    for (const layer of show.layers) layer.draw(picture);
    drawCars(picture);
    drawEffects(picture);
    drawFog(picture);
    drawMinimap(picture);
    showHud(picture, this);
  }

  #fitCanvas() {
    const { camera } = this;
    [camera.width, camera.height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    const [width, height] = [camera.width, camera.height].map((n) =>
      Math.round(n * devicePixelRatio),
    );
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
    }
    this.#pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#pen.lineJoin = "round";
  }

  /** @param {State} state @param {Scenery} scenery */
  #frameOpening(state, { map }) {
    this.#showWholeMap();
    this.chosen = state.you?.cars[0] ?? Object.keys(state.cars)[0];
    const isSmall = !map.repeat && map.extent[2] - map.extent[0] <= WHOLE_MAP_M;
    if (this.chosen && (state.you || !isSmall)) this.follow(this.chosen);
  }

  #showWholeMap() {
    this.following = false;
    if (!this.#scenery) return;
    const { x, y } = this.camera;
    this.camera.fit(this.#scenery.map.extent);
    if (this.#scenery.map.repeat) Object.assign(this.camera, { x, y });
  }

  #toggleFollowing() {
    if (this.following) this.following = false;
    else if (this.chosen) this.follow(this.chosen);
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.camera.zoom(factor, this.camera.width / 2, this.camera.height / 2);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY / 600);
    if (this.following) this.#zoom(factor);
    else this.camera.zoom(factor, event.offsetX, event.offsetY);
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { camera } = this;
    const layers = this.#show?.layers ?? [];
    const point = camera.toWorld(press.offsetX, press.offsetY);
    const drag = layers.map((layer) => layer.grab?.(point)).find(Boolean);
    let moved = false;
    this.#canvas.setPointerCapture(press.pointerId);
    this.#canvas.onpointermove = (move) => {
      moved ||= Math.hypot(move.x - press.x, move.y - press.y) > CLICK_SLOP_PX;
      if (!moved) return;
      const to = camera.toWorld(move.offsetX, move.offsetY);
      if (drag) return drag(to);
      this.following = false;
      camera.x += point[0] - to[0];
      camera.y += point[1] - to[1];
    };
    this.#canvas.onlostpointercapture = () => (this.#canvas.onpointermove = null);
    this.#canvas.onpointerup = () => {
      if (moved) return;
      const car = this.#carNear(point);
      if (!layers.some((layer) => layer.click?.(point, car, press)) && car) this.follow(car);
    };
  }

  /** @param {Point} point */
  #carNear([x, y]) {
    const now = this.#show?.timeline?.now();
    if (!now) return undefined;
    let nearest;
    let reach = Math.max(PICK_PX / this.camera.scale, 2.5);
    for (const id of Object.keys(now.frame.after.cars)) {
      const pose = now.frame.poseAt(id, now.t);
      const gap = Math.hypot(pose.x - x, pose.y - y);
      if (gap < reach) [nearest, reach] = [id, gap];
    }
    return nearest;
  }
}
