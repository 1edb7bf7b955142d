// Draws cars and their trails.
/** @import { Pen, Picture } from "./paint.js" */
/** @import { Car, Chassis } from "wreckon/protocol" */
import { nameOf } from "../words.js";
import {
  DANGER,
  MOUNT_ANGLES,
  arrowhead,
  at,
  colourOf,
  conditionOf,
  disc,
  colourOfShare,
  label,
  markerColourOf,
  pointOf,
  stroke,
  trace,
} from "./paint.js";

/** Below this many pixels a metre, a car is drawn as an arrow of a fixed size. */
const ARROW_SCALE = 2.2;
const ARROW_PX = 14;
const MOST_NAMES = 24;

/**
 * The cars on screen, each as it is at this moment: its damage shows only once the turn has played.
 * @param {Picture} picture
 */
export function carsOnShow({ frame, t, camera }) {
  const killed = frame.events.flatMap((e) => (e.type === "kill" && e.t <= t ? [e.car] : []));
  return Object.entries(frame.after.cars)
    .filter(([, car]) => camera.sees(car.x, car.y, 70))
    .map(([id, after]) => {
      const car = t < 1 && !killed.includes(id) ? (frame.before.cars[id] ?? after) : after;
      return { id, car, pose: frame.poseAt(id, t) };
    });
}

/** @param {Picture} picture */
export function drawCars(picture) {
  const { pen, camera, catalogue, frame } = picture;
  const cars = carsOnShow(picture);
  for (const { car, pose } of cars) {
    const chassis = catalogue.chassis[car.chassis];
    if (camera.scale < ARROW_SCALE) {
      at(picture, pose, () => arrowhead(pen, ARROW_PX / camera.scale, markerColourOf(car)));
      continue;
    }
    const shadow = { x: pose.x + 0.25, y: pose.y - 0.3, heading: pose.heading };
    at(picture, shadow, () => roundedPanel(pen, chassis, [-0.52, 0.52], 1.1, 0.5, "#00000066"));
    at(picture, pose, () => drawBody(picture, car, chassis));
  }
  for (const { id, car, pose } of cars) {
    const isCrowded = cars.length > MOST_NAMES || camera.scale < ARROW_SCALE;
    if (car.status === "wrecked" || (isCrowded && id !== picture.chosen)) continue;
    const rise = 14 + 2.6 * camera.scale;
    const name = `${car.leader ? "★ " : ""}${nameOf(frame.after, id)}`;
    label(picture, name, pointOf(pose), { colour: colourOf(car), rise: rise + 10, size: 11 });
    const [left, top] = camera.toScreen(pose.x, pose.y);
    const condition = conditionOf(car, catalogue);
    pen.fillStyle = "#0b0d12cc";
    pen.fillRect(left - 16, top - rise - 1, 32, 5);
    pen.fillStyle = colourOfShare(condition);
    pen.fillRect(left - 15, top - rise, 30 * condition, 3);
  }
}

/** A rounded panel, in shares of the body's length and width.
 * @param {Pen} pen @param {Chassis} chassis @param {number[]} span its rear and its front
 * @param {number} width @param {number} radius @param {string} colour */
export function roundedPanel(pen, { length_m, width_m }, [rear, front], width, radius, colour) {
  pen.beginPath();
  const across = width * width_m;
  pen.roundRect(rear * length_m, -across / 2, (front - rear) * length_m, across, radius);
  pen.fillStyle = colour;
  pen.fill();
}

/** @param {Picture} picture @param {Car} car @param {Chassis} chassis */
function drawBody({ pen, catalogue }, car, chassis) {
  const wrecked = car.status === "wrecked";
  const colour = wrecked ? "#2e2a28" : colourOf(car);
  const [nose, flank] = [chassis.length_m / 2, chassis.width_m / 2];
  if (car.status === "active") drawHeadlights(pen, nose, flank);

  for (const axle of [-0.3, 0.3])
    roundedPanel(pen, chassis, [axle - 0.1, axle + 0.1], 1.16, 0.12, "#0c0d10");
  roundedPanel(pen, chassis, [-0.5, 0.5], 1, 0.42, colour);
  stroke(pen, "#0b0d12", 0.09);
  roundedPanel(pen, chassis, [-0.49, 0.49], 0.2, 0, wrecked ? "#5a2f1a" : "#ffffff55");
  roundedPanel(pen, chassis, [-0.3, 0.2], 0.82, 0.35, "#101722");
  roundedPanel(pen, chassis, [-0.21, 0.07], 0.74, 0.18, colour);
  roundedPanel(pen, chassis, [-0.21, 0.07], 0.74, 0.18, "#ffffff22");
  roundedPanel(pen, chassis, [-0.52, -0.45], 1.04, 0.08, "#181a20");
  roundedPanel(pen, chassis, [0.47, 0.52], 0.8, 0.1, wrecked ? "#222" : "#aab1bd");
  if (wrecked) return;

  for (const side of [-0.66, 0.66]) {
    disc(pen, nose - 0.3, side * flank, 0.16, "#fff6d0");
    disc(pen, -nose + 0.05, side * flank, 0.13, DANGER);
  }
  for (const { weapon, mount } of car.weapons) {
    if (!catalogue.weapons[weapon].range_m) continue;
    pen.save();
    pen.rotate(MOUNT_ANGLES[mount]);
    const reach = mount === "roof" ? 1 : mount === "front" || mount === "rear" ? nose : flank + 0.4;
    pen.fillStyle = "#1b1e25";
    pen.fillRect(reach - 1.2, -0.09, 1.3, 0.18);
    disc(pen, reach - 1.15, 0, 0.27, "#2c313b");
    pen.restore();
  }
}

/** @param {Pen} pen @param {number} nose @param {number} flank */
function drawHeadlights(pen, nose, flank) {
  const reach = 13;
  pen.fillStyle = pen.createLinearGradient(nose, 0, nose + reach, 0);
  pen.fillStyle.addColorStop(0, "#fff2c033");
  pen.fillStyle.addColorStop(1, "#fff2c000");
  pen.beginPath();
  pen.moveTo(nose - 0.2, 0.8 * flank);
  pen.lineTo(nose + reach, 4);
  pen.lineTo(nose + reach, -4);
  pen.lineTo(nose - 0.2, -0.8 * flank);
  pen.fill();
}

/** @param {Picture} picture */
export function drawTrails(picture) {
  const { pen, camera, frame, t } = picture;
  for (const [id, numbered] of Object.entries(frame.after.trails)) {
    const car = frame.after.cars[id];
    if (!car) continue;
    const points = Object.values(t < 1 ? (frame.before.trails[id] ?? {}) : numbered);
    const path = t < 1 && frame.path(id);
    if (path) {
      const driven = path.slice(0, Math.ceil(t * (path.length - 1)));
      points.push(...driven.map(pointOf), pointOf(frame.poseAt(id, t)));
    }
    trace(picture, points);
    stroke(pen, `${colourOf(car)}30`, Math.max(8, 2.2 * camera.scale));
    stroke(pen, colourOf(car), Math.max(3, 0.7 * camera.scale));
    stroke(pen, "#ffffffcc", Math.max(1, 0.2 * camera.scale));
  }
}
