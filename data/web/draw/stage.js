/** @import { Catalogue, Point, State } from "wreckon/protocol" */
/** @import { Timeline } from "../match/timeline.js" */
/** @import { WreckCauses } from "../panels/result.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Scenery } from "./scenery.js" */
import { find, onGameKey, part } from "../dom.js";
import { clamp, lerp } from "../numbers.js";
import { drawBearing } from "../panels/goal.js";
import { clearHud, showHud } from "../panels/hud.js";
import { Camera } from "./camera.js";
import { drawCars, drawTrails } from "./cars.js";
import { drawEffects, drawFog, drawTyreMarks } from "./effects.js";
import { followGestures } from "./gestures.js";
import { drawMinimap } from "./minimap.js";
import { drawObjects } from "./objects.js";
import { drawGates, drawGround, drawSolids } from "./terrain.js";

/** A followed car has about this much ground across the narrower side of the clear part. */
const FOLLOW_SPAN_M = 64;
const LEAST_FOLLOW_SCALE = 4;
const MOST_FOLLOW_SCALE = 9;
/** The camera looks half a turn ahead, so that a fast car and its ghost both fit. */
const LEAD_S = 0.5;
const KEY_ZOOM = 1.25;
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
 * @property {string[]} [awaited] the seats that the open turn waits for
 * @property {WreckCauses} [wrecks]
 */

/**
 * Something drawn on the ground, which may take the pointer before the camera does.
 * @typedef {object} Layer
 * @property {(picture: Picture) => void} draw
 * @property {(car: string) => void} [pick] hears which car the viewer has picked
 * @property {(point: Point) => ((to: Point) => void) | undefined} [grab] gives a drag's handler
 * @property {(point: Point, car: string | undefined, event: PointerEvent) => boolean} [click]
 */

/** The canvas and its camera. */
export class Stage {
  camera = new Camera();
  /** @type {string | undefined} The car whose damage is shown. */
  chosen;
  /** @type {"follow" | "whole" | "free"} What the camera keeps to. */
  framing = "whole";

  #canvas = find("stage", HTMLCanvasElement);
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d", { alpha: false }));
  /** @type {Show | undefined} */
  #show;
  /** @type {Scenery | undefined} */
  #scenery;
  #lastMs = 0;
  #animation = 0;

  constructor() {
    followGestures(this.#canvas, {
      press: (left, top) => this.#press(this.camera.toWorld(left, top)),
      tap: (event) => this.#tap(event),
      zoom: (factor, left, top) => this.#zoom(factor, left, top),
    });
    part("follow").onclick = () => this.#toggleFollowing();
    part("fit").onclick = () => (this.framing = "whole");
    onGameKey(({ key }) => {
      if (!this.#show) return false;
      if (key === "f") this.#toggleFollowing();
      else if (key === "m") this.framing = "whole";
      else if (key === "+" || key === "=") this.#zoom(KEY_ZOOM, ...this.camera.middle);
      else if (key === "-") this.#zoom(1 / KEY_ZOOM, ...this.camera.middle);
      else return false;
      return true;
    });
  }

  /** @param {Show | undefined} show */
  present(show) {
    this.#show = show;
    this.#scenery = this.chosen = undefined;
    this.framing = "whole";
    this.#canvas.width = 0;
    clearHud();
    cancelAnimationFrame(this.#animation);
    this.#lastMs = Infinity;
    if (show) this.#animation = requestAnimationFrame((ms) => this.#animate(show, ms));
  }

  /** @param {string} id */
  follow(id) {
    this.chosen = id;
    if (this.framing !== "follow")
      this.camera.scale = Math.max(this.camera.scale, this.#followScale);
    this.framing = "follow";
  }

  /** The viewer has picked a car. @param {string} id */
  pick(id) {
    for (const layer of this.#show?.layers ?? []) layer.pick?.(id);
    this.follow(id);
  }

  get #followScale() {
    const [left, top, right, bottom] = this.camera.clear;
    const scale = Math.min(right - left, bottom - top) / FOLLOW_SPAN_M;
    return clamp(scale, LEAST_FOLLOW_SCALE, MOST_FOLLOW_SCALE);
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
    if (this.framing === "whole") this.#fitMap(scenery);
    if (this.framing === "follow" && this.chosen && frame.after.cars[this.chosen]) {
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
    drawObjects(picture, "ground");
    drawSolids(picture, scenery);
    drawTrails(picture);
    for (const layer of show.layers) layer.draw(picture);
    drawCars(picture);
    drawObjects(picture, "air");
    drawEffects(picture);
    drawFog(picture);
    drawBearing(picture);
    drawMinimap(picture);
    showHud(picture, this, show);
  }

  #fitCanvas() {
    const { camera } = this;
    const { left, top, right, bottom } = part("clear").getBoundingClientRect();
    camera.resize(this.#canvas.clientWidth, this.#canvas.clientHeight, [left, top, right, bottom]);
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
    this.chosen ??= state.you?.cars[0] ?? Object.keys(state.cars)[0];
    const isSmall = !map.repeat && map.extent[2] - map.extent[0] <= WHOLE_MAP_M;
    this.framing = this.chosen && (state.you || !isSmall) ? "follow" : "whole";
    this.camera.scale = this.#followScale;
  }

  /** On an endless map, a tile's worth round where the camera is. @param {Scenery} scenery */
  #fitMap({ map }) {
    const { x, y } = this.camera;
    this.camera.fit(map.extent);
    if (map.repeat) Object.assign(this.camera, { x, y });
  }

  #toggleFollowing() {
    if (this.framing === "follow") this.framing = "free";
    else if (this.chosen) this.follow(this.chosen);
  }

  /** @param {number} factor @param {number} left @param {number} top */
  #zoom(factor, left, top) {
    if (this.framing === "follow") return this.camera.zoom(factor, ...this.camera.middle);
    this.framing = "free";
    this.camera.zoom(factor, left, top);
  }

  /** @param {Point} point @returns {(left: number, top: number) => void} what a drag from there does */
  #press(point) {
    const { camera } = this;
    const drag = this.#show?.layers.map((layer) => layer.grab?.(point)).find(Boolean);
    return (left, top) => {
      const to = camera.toWorld(left, top);
      if (drag) return drag(to);
      this.framing = "free";
      camera.x += point[0] - to[0];
      camera.y += point[1] - to[1];
    };
  }

  /** @param {PointerEvent} event */
  #tap(event) {
    const point = this.camera.toWorld(event.x, event.y);
    const car = this.#carNear(point);
    const isTaken = this.#show?.layers.some((layer) => layer.click?.(point, car, event));
    if (!isTaken && car) this.pick(car);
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
