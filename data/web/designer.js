// The designer's overlay: what the AI makes of a map, and what each driver is thinking.
/** @import { Live } from "./live.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Overlay, Point, Rectangle } from "./types.js" */
import { carsOnShow } from "./cars.js";
import { input, isForGame, part, toast } from "./dom.js";
import { DANGER, circle, colourOf, disc, gauge, label, pointOf, stroke, trace } from "./paint.js";

const REFRESH_MS = 700;
/** The grid is fetched anew once the view has moved or grown by this share of itself. */
const DRIFT_SHARE = 0.2;
const ROOMY_M = 12;
const FLOW_BAND_M = 40;
/** A waypoint is numbered if it lies this far from the one before. */
const NUMBER_ROOM_PX = 24;

/** @param {string} layer */
const wants = (layer) => input(`layer-${layer}`).checked;

export class Designer {
  /** @type {Overlay | undefined} */
  #overlay;
  /** @type {Rectangle | undefined} */
  #area;
  /** @type {Point | undefined} */
  #goal;
  /** @type {Point | undefined} On the screen. */
  #pointer;
  #on = false;
  #live;

  /** @param {Live} live @param {AbortSignal} signal */
  constructor(live, signal) {
    this.#live = live;
    part("design").onclick = () => this.#switch(!this.#on);
    addEventListener(
      "keydown",
      (event) => isForGame(event) && event.key === "o" && this.#switch(!this.#on),
      { signal },
    );
    part("stage").addEventListener(
      "pointermove",
      (event) => (this.#pointer = [event.offsetX, event.offsetY]),
      { signal },
    );
    const timer = setInterval(() => this.#keepUpWithCamera(), REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    this.#showPanel();
  }

  /** Call when the map or the connection has changed. */
  refresh() {
    if (this.#on) void this.#fetch();
  }

  /** @param {Point} point @param {string | undefined} car */
  click(point, car) {
    if (!this.#on || !wants("grid") || car) return false;
    this.#goal = this.#goal ? undefined : point;
    this.refresh();
    return true;
  }

  /** @param {Picture} picture */
  draw(picture) {
    const overlay = this.#overlay;
    if (!this.#on || !overlay) return;
    if (wants("grid")) drawGrid(picture, overlay.grid);
    drawRepeated(picture, overlay);
    if (wants("drivers")) drawDecisions(picture);
    if (this.#pointer) showPlace(picture, picture.camera.toWorld(...this.#pointer));
  }

  /** The server shows drivers' minds only where no player could gain by it. */
  get #mayReadMinds() {
    return Object.keys(this.#live.timeline?.last.after.seats ?? {}).length === 0;
  }

  /** @param {boolean} on */
  #switch(on) {
    this.#on = on;
    this.#showPanel();
    void this.#fetch();
  }

  #showPanel() {
    part("layers").hidden = !this.#on;
    part("design").ariaPressed = String(this.#on);
    input("layer-drivers").disabled = !this.#mayReadMinds;
  }

  #keepUpWithCamera() {
    const [had, area] = [this.#area, this.#live.stage.camera.area];
    if (!had || !wants("grid")) return;
    const slack = DRIFT_SHARE * (area[2] - area[0]);
    if (area.some((edge, i) => Math.abs(edge - had[i]) > slack)) this.refresh();
  }

  async #fetch() {
    this.#area = this.#live.stage.camera.area;
    const drivers = this.#on && this.#mayReadMinds;
    try {
      const request = { type: "overlay", area: this.#area, goal: this.#goal, drivers };
      this.#overlay = /** @type {any} */ (await this.#live.connection.request(request));
    } catch (error) {
      toast(error);
    }
  }
}

/** As a path file would give it. @param {Picture} picture @param {Point} point */
function showPlace({ scenery: { map } }, point) {
  const inFile = point.map((metres, axis) => {
    const tile = map.repeat?.[axis];
    return tile ? metres - tile * Math.floor((metres - map.extent[axis]) / tile) : metres;
  });
  const text = `[${inFile.map((metres) => metres.toFixed(1)).join(", ")}]`;
  if (part("pointer").textContent !== text) part("pointer").textContent = text;
}

/** @param {Picture} picture @param {Overlay} overlay */
function drawRepeated(picture, overlay) {
  const { camera, scenery } = picture;
  const { x, y } = camera;
  for (const [dx, dy] of scenery.shiftsIn(camera.area)) {
    Object.assign(camera, { x: x - dx, y: y - dy });
    if (wants("roads")) drawRoadGraph(picture, overlay);
    if (wants("line") && overlay.racing_line) drawRacingLine(picture, overlay.racing_line);
    if (wants("waypoints")) drawWaypoints(picture, overlay);
  }
  Object.assign(camera, { x, y });
}

/** @param {Picture} picture @param {Overlay} overlay */
function drawWaypoints(picture, { paths }) {
  const { pen, camera } = picture;
  /** @param {Point} a @param {Point} b */
  const hasRoom = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) * camera.scale > NUMBER_ROOM_PX;
  for (const { name, waypoints } of paths) {
    waypoints.forEach((point, index) => {
      if (!camera.sees(...point, 0)) return;
      disc(pen, ...camera.toScreen(...point), 3.5, "#fff");
      if (index === 0) label(picture, `${name} 0`, point, { rise: 13 });
      else if (hasRoom(point, waypoints[index - 1]))
        label(picture, String(index), point, { rise: 12, size: 10 });
    });
  }
}

/** Green where it is fastest. @param {Picture} picture @param {{points: Point[], speeds: number[]}} line */
function drawRacingLine(picture, { points, speeds }) {
  const fastest = speeds.reduce((a, b) => Math.max(a, b), 1);
  points.forEach((point, i) => {
    if (!picture.camera.sees(...point, 20)) return;
    trace(picture, [point, points[(i + 1) % points.length]]);
    stroke(picture.pen, gauge(speeds[i] / fastest), 3);
  });
}

/** @param {Picture} picture @param {Overlay} overlay */
function drawRoadGraph(picture, { roads, junctions, choke_points }) {
  const { pen, camera } = picture;
  for (const road of roads) {
    trace(picture, road);
    stroke(pen, "#22c3ffaa", 1.5);
  }
  for (const { at, exits } of junctions) {
    disc(pen, ...camera.toScreen(...at), 7, exits > 1 ? "#22c3ff" : DANGER);
    stroke(pen, "#0b0d12", 2);
  }
  for (const { at, width } of choke_points) {
    circle(pen, ...camera.toScreen(...at), Math.max(6, (width / 2) * camera.scale));
    stroke(pen, "#c77dff", 2, { dash: [4, 4] });
  }
}

/** Clearance, or the distance to the goal if there is one.
 * @param {Picture} picture @param {Overlay["grid"]} grid */
function drawGrid({ pen, camera }, { origin, cell, columns, clearance, flow }) {
  const side = cell * camera.scale;
  pen.globalAlpha = 0.34;
  clearance.forEach((room, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [left, top] = camera.toScreen(origin[0] + column * cell, origin[1] + (row + 1) * cell);
    if (!flow) pen.fillStyle = gauge(Math.min(1, room / ROOMY_M));
    else if (flow[index] < 0) pen.fillStyle = "#000";
    else pen.fillStyle = `hsl(${190 + (110 * (flow[index] % FLOW_BAND_M)) / FLOW_BAND_M} 90% 60%)`;
    pen.fillRect(left, top, side - 1, side - 1);
  });
  pen.globalAlpha = 1;
}

/** @param {Picture} picture */
function drawDecisions(picture) {
  const { pen, camera, frame } = picture;
  for (const { id, car, pose } of carsOnShow(picture)) {
    const mind = frame.decisions[id];
    if (!mind) continue;
    trace(picture, mind.look_ahead);
    stroke(pen, colourOf(car), 2, { dash: [2, 4] });
    for (const [x, y] of mind.look_ahead.slice(-1))
      disc(pen, ...camera.toScreen(x, y), 4, colourOf(car));
    const rise = -14 - 2.6 * camera.scale;
    label(picture, mind.decision, pointOf(pose), { rise });
    if (id === picture.chosen)
      label(picture, mind.why, pointOf(pose), { rise: rise - 14, size: 11, colour: "#c9d1e0" });
  }
}
