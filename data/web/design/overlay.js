// Draws what the AI makes of a map, and where each driver means to go.
/** @import { Overlay, Point } from "wreckon/protocol" */
/** @import { Picture } from "../draw/paint.js" */
import { input } from "../dom.js";
import { carsOnShow } from "../draw/cars.js";
import {
  DANGER,
  circle,
  colourOf,
  disc,
  colourOfShare,
  label,
  pointOf,
  stroke,
  trace,
} from "../draw/paint.js";
import { distance } from "../numbers.js";

const ROOMY_M = 12;
const FLOW_BAND_M = 40;
/** Below this many pixels a metre, decisions would hide each other, so only the chosen car's shows. */
const DECISION_SCALE = 2;
/** A waypoint is numbered if it lies this far from the one before. */
const NUMBER_ROOM_PX = 24;

/** @param {string} layer */
export const isLayerOn = (layer) => input(`layer-${layer}`).checked;

/** @param {Picture} picture @param {Overlay} overlay */
export function drawOverlay(picture, overlay) {
  const { camera, scenery } = picture;
  if (isLayerOn("grid")) drawGrid(picture, overlay.grid);
  const { x, y } = camera;
  for (const [dx, dy] of scenery.shiftsIn(camera.area)) {
    Object.assign(camera, { x: x - dx, y: y - dy });
    if (isLayerOn("roads")) drawRoadGraph(picture, overlay);
    if (isLayerOn("line") && overlay.racing_line) drawRacingLine(picture, overlay.racing_line);
    if (isLayerOn("waypoints")) drawWaypoints(picture, overlay);
  }
  Object.assign(camera, { x, y });
}

/** @param {Picture} picture @param {Overlay} overlay */
function drawWaypoints(picture, { paths }) {
  const { pen, camera } = picture;
  /** @param {Point} a @param {Point} b */
  const hasRoom = (a, b) => distance(a, b) * camera.scale > NUMBER_ROOM_PX;
  for (const { name, waypoints, numbers } of paths) {
    waypoints.forEach((point, index) => {
      if (!camera.sees(...point, 0)) return;
      disc(pen, ...camera.toScreen(...point), 3.5, "#fff");
      if (index === 0) label(picture, `${name} ${numbers[0]}`, point, { rise: 13 });
      else if (hasRoom(point, waypoints[index - 1]))
        label(picture, String(numbers[index]), point, { rise: 12, size: 10 });
    });
  }
}

/** Green where it is fastest. @param {Picture} picture @param {{points: Point[], speeds: number[]}} line */
function drawRacingLine(picture, { points, speeds }) {
  const fastest = speeds.reduce((a, b) => Math.max(a, b), 1);
  points.forEach((point, i) => {
    if (!picture.camera.sees(...point, 20)) return;
    trace(picture, [point, points[(i + 1) % points.length]]);
    stroke(picture.pen, colourOfShare(speeds[i] / fastest), 3);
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
    if (!flow) pen.fillStyle = colourOfShare(Math.min(1, room / ROOMY_M));
    else if (flow[index] < 0) pen.fillStyle = "#000";
    else pen.fillStyle = `hsl(${190 + (110 * (flow[index] % FLOW_BAND_M)) / FLOW_BAND_M} 90% 60%)`;
    pen.fillRect(left, top, side - 1, side - 1);
  });
  pen.globalAlpha = 1;
}

/** @param {Picture} picture */
export function drawDecisions(picture) {
  const { pen, camera, frame } = picture;
  for (const { id, car, pose } of carsOnShow(picture)) {
    const decided = frame.decisions[id];
    if (!decided) continue;
    trace(picture, decided.look_ahead);
    stroke(pen, colourOf(car), 2, { dash: [2, 4] });
    for (const [x, y] of decided.look_ahead.slice(-1))
      disc(pen, ...camera.toScreen(x, y), 4, colourOf(car));
    const rise = -14 - 2.6 * camera.scale;
    if (id === picture.chosen || camera.scale > DECISION_SCALE)
      label(picture, decided.decision, pointOf(pose), { rise });
  }
}
