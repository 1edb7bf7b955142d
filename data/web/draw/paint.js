// What the drawing modules share.
/** @import { Camera } from "./camera.js" */
/** @import { Car, Catalogue, Point } from "wreckon/protocol" */
/** @import { CarPose } from "../client/index.js" */
import { sum } from "../numbers.js";

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {{pen: Pen, camera: Camera}} View
 */

/**
 * All that one picture is drawn from. `pen` draws in CSS pixels.
 * @typedef {object} Picture
 * @property {Pen} pen
 * @property {Camera} camera
 * @property {Catalogue} catalogue
 * @property {import("./scenery.js").Scenery} scenery
 * @property {string | undefined} chosen the car that the viewer has picked
 * @property {import("../match/timeline.js").Timeline} timeline
 * @property {import("../match/timeline.js").Frame} frame
 * @property {number} t how far the frame has played
 */

export const TAU = 2 * Math.PI;
export const ACCENT = "#ffb224";
export const DANGER = "#ff4d4f";
export const SERVICE = "#2ee6c5";
export const MOUNT_ANGLES = { front: 0, left: TAU / 4, rear: TAU / 2, right: -TAU / 4, roof: 0 };

const TEAM_COLOURS = [
  "#ff5a36",
  "#22c3ff",
  "#ffd23f",
  "#5ee36b",
  "#c77dff",
  "#ff6fb5",
  "#2ee6c5",
  "#f2f4f8",
  "#6f8cff",
  "#ff9f45",
  "#b6e63e",
  "#d9a679",
];
/** @type {Record<string, string | undefined>} */
const NAMED_COLOURS = {
  red: "#ff5a36",
  blue: "#22c3ff",
  yellow: "#ffd23f",
  green: "#5ee36b",
  pirate: "#e5484d",
  trader: "#ffd23f",
  escort: "#ff9f45",
};
/** None of these is near a pirate's or a convoy's colour. */
const TRAVELLER_COLOURS = ["#22c3ff", "#5ee36b", "#c77dff", "#f2f4f8", "#2ee6c5", "#6f8cff"];

/** @param {string} team */
export function colourOfTeam(team, palette = TEAM_COLOURS) {
  if (Object.hasOwn(NAMED_COLOURS, team)) return String(NAMED_COLOURS[team]);
  const isNumber = /^[1-9]\d{0,8}$/.test(team);
  const number = isNumber ? Number(team) - 1 : sum([...team].map((letter) => letter.charCodeAt(0)));
  return palette[number % palette.length];
}

/** @param {Car} car */
export function colourOf({ role, team }) {
  if (role !== "traveller") return colourOfTeam(role ?? team);
  return team === "travellers" ? TRAVELLER_COLOURS[0] : colourOfTeam(team, TRAVELLER_COLOURS);
}

/** For a car that is drawn too small to show its damage. @param {Car} car */
export const markerColourOf = (car) => (car.status === "wrecked" ? "#555" : colourOf(car));

/** How whole a car is, from 0 to 1. @param {Car} car @param {Catalogue} catalogue */
export function conditionOf(car, catalogue) {
  if (car.status === "wrecked") return 0;
  const whole = sum(Object.values(catalogue.chassis[car.chassis].armour));
  const armour = sum(Object.values(car.armour)) / (whole || 1);
  return (Math.min(armour, 1) + Math.min(...Object.values(car.health))) / 2;
}

/** From red at 0 to green at 1. @param {number} share */
export const colourOfShare = (share) => `hsl(${Math.round(125 * share)} 80% 56%)`;

/** The same number from 0 to 1 for the same arguments. @param {number} a @param {number} b */
export function noise(a, b) {
  const wave = Math.sin(a * 127.1 + b * 311.7) * 43758.5453;
  return wave - Math.floor(wave);
}

/**
 * Runs `draw` with the pen in metres, its origin and x axis those of `pose`.
 * @param {View} view
 * @param {{x: number, y: number, heading?: number}} pose
 * @param {() => void} draw
 */
export function at({ pen, camera }, pose, draw) {
  pen.save();
  camera.place(pen, pose.x, pose.y);
  pen.rotate(pose.heading ?? 0);
  draw();
  pen.restore();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, TAU);
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} fill */
export function disc(pen, x, y, radius, fill) {
  circle(pen, x, y, radius);
  pen.fillStyle = fill;
  pen.fill();
}

/** An outlined arrowhead that points along the x axis.
 * @param {Pen} pen @param {number} length @param {string} fill */
export function arrowhead(pen, length, fill) {
  const unit = length / 14;
  pen.beginPath();
  pen.moveTo(8 * unit, 0);
  pen.lineTo(-6 * unit, 5 * unit);
  pen.lineTo(-3 * unit, 0);
  pen.lineTo(-6 * unit, -5 * unit);
  pen.closePath();
  pen.fillStyle = fill;
  pen.fill();
  stroke(pen, "#0b0d12", unit);
}

/** A disc that fades to nothing at its rim.
 * @param {Pen} pen @param {number} x @param {number} y @param {number} radius
 * @param {string} colour as #rrggbb */
export function glow(pen, x, y, radius, colour) {
  pen.fillStyle = pen.createRadialGradient(x, y, 0, x, y, radius);
  pen.fillStyle.addColorStop(0, colour);
  pen.fillStyle.addColorStop(1, `${colour}00`);
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** Strokes `path`, or else the pen's own.
 * @param {Pen} pen @param {string} colour @param {number} width
 * @param {{path?: Path2D, dash?: number[]}} options */
export function stroke(pen, colour, width, { path, dash = [] } = {}) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dash);
  if (path) pen.stroke(path);
  else pen.stroke();
  pen.setLineDash([]);
}

/** Begins a path on the screen through points in the world.
 * @param {View} view @param {(Point | number[])[]} points */
export function trace({ pen, camera }, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(...camera.toScreen(x, y));
}

/** @param {CarPose} pose @returns {Point} */
export const pointOf = ({ x, y }) => [x, y];

/** Outlined text, centred `rise` pixels above a point in the world.
 * @param {View} view @param {string} text @param {Point} point
 * @param {{colour?: string, rise?: number, size?: number}} options */
export function label({ pen, camera }, text, point, { colour = "#fff", rise = 0, size = 12 } = {}) {
  const [left, top] = camera.toScreen(...point);
  pen.font = `700 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineWidth = 3;
  pen.strokeStyle = "#0b0d12cc";
  pen.strokeText(text, left, top - rise);
  pen.fillStyle = colour;
  pen.fillText(text, left, top - rise);
}
