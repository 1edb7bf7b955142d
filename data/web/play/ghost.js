// Draws a player's plans: the ghost cars, where they can reach, and what they can shoot.
/** @import { Car, Contact, State } from "wreckon/protocol" */
/** @import { Picture } from "../draw/paint.js" */
/** @import { Plan } from "./plan.js" */
import { followTrack } from "../client/index.js";
import { roundedPanel } from "../draw/cars.js";
import {
  ACCENT,
  DANGER,
  MOUNT_ANGLES,
  TAU,
  at,
  circle,
  colourOf,
  disc,
  label,
  pointOf,
  stroke,
  trace,
} from "../draw/paint.js";
import { percent } from "../words.js";

const GHOST_COLOURS = { certain: DANGER, likely: ACCENT };
const SENT = "#5ee36b";
const USUAL_ARC_DEG = 90;

/** Only what is fixed is sure to be there when the car comes. @param {Contact | undefined} contact */
export function severityOf(contact) {
  if (!contact) return undefined;
  return contact.kind === "wall" || contact.kind === "trail" ? "certain" : "likely";
}

/** These are drawn while a turn plays too, since on a route one always does.
 * @param {Picture} picture @param {Plan[]} plans */
export function drawRoutes(picture, plans) {
  const { pen, camera, frame, t } = picture;
  for (const { car, route } of plans) {
    const pose = frame.pose(car, t);
    if (!pose || route.length === 0) continue;
    trace(picture, [pointOf(pose), ...route]);
    stroke(pen, "#ffffffaa", 1.5, { dash: [3, 6] });
    route.forEach((point, index) => {
      disc(pen, ...camera.toScreen(...point), 5, ACCENT);
      label(picture, String(index + 1), point, { rise: 14, size: 11 });
    });
  }
}

/** @param {Picture} picture @param {State} state @param {Plan[]} plans @param {Plan} plan in hand */
export function drawPlans(picture, state, plans, plan) {
  drawArcs(picture, state.cars[plan.car]);
  drawDrift(picture, state);
  if (plan.reach) {
    trace(picture, plan.reach.outline);
    picture.pen.closePath();
    picture.pen.fillStyle = `${ACCENT}22`;
    picture.pen.fill();
    stroke(picture.pen, `${ACCENT}99`, 1);
  }
  for (const each of plans) drawGhost(picture, each, state.cars[each.car]);
  drawTargets(picture, plan, state);
}

/** @param {Picture} picture @param {Car} car */
function drawArcs(picture, car) {
  const { pen, camera, catalogue } = picture;
  for (const { weapon, mount } of car.weapons) {
    const { range_m: range, arc_deg = USUAL_ARC_DEG } = catalogue.weapons[weapon];
    const half = (TAU * arc_deg) / 720;
    if (!range) continue;
    at(picture, { ...car, heading: car.heading + MOUNT_ANGLES[mount] }, () => {
      pen.beginPath();
      if (arc_deg < 360) pen.moveTo(0, 0);
      pen.arc(0, 0, range, -half, half);
      pen.closePath();
      pen.fillStyle = "#ffffff07";
      pen.fill();
      stroke(pen, "#ffffff22", 1 / camera.scale);
    });
  }
}

/** Where the other cars will be if they hold their course. @param {Picture} picture @param {State} state */
function drawDrift(picture, { cars, you }) {
  for (const [id, car] of Object.entries(cars)) {
    if (you?.cars.includes(id)) continue;
    trace(picture, [pointOf(car), [car.x + car.vx, car.y + car.vy]]);
    stroke(picture.pen, `${colourOf(car)}88`, 2, { dash: [2, 5] });
  }
}

/** @param {Picture} picture @param {Plan} plan @param {Car} car */
function drawGhost(picture, plan, car) {
  const { pen, camera, catalogue } = picture;
  const { preview, contact } = plan;
  if (!preview) return;
  const chassis = catalogue.chassis[car.chassis];
  const severity = severityOf(contact);
  const colour = severity
    ? GHOST_COLOURS[severity]
    : plan.delivery === "current"
      ? SENT
      : "#ffffff";
  const [x, y, heading] = preview.end;
  // Until the server has answered, this is where the last move went.
  pen.globalAlpha = plan.isPreviewed ? 1 : 0.5;
  trace(picture, followTrack(car, preview.track).map(pointOf));
  stroke(pen, colour, 2, { dash: [7, 5] });
  at(picture, { x, y, heading }, () => {
    roundedPanel(pen, chassis, [-0.5, 0.5], 1, 0.42, `${colourOf(car)}66`);
    stroke(pen, colour, 2 / camera.scale);
    roundedPanel(pen, chassis, [0.08, 0.2], 0.76, 0.2, `${colour}aa`);
  });
  if (contact) label(picture, "×", contact.at, { colour, size: 26 });
  pen.globalAlpha = 1;
}

/** @param {Picture} picture @param {Plan} plan @param {State} state */
function drawTargets(picture, plan, state) {
  const { pen, camera } = picture;
  for (const [id, target] of Object.entries(state.cars)) {
    const shots = plan.shots.filter((shot) => shot.target === id);
    if (shots.length === 0) continue;
    const taken = shots.some((shot) => plan.takes(shot));
    const colour = taken ? DANGER : "#ffffff";
    const radius = 3 * camera.scale + 4;
    if (taken) {
      trace(picture, [pointOf(state.cars[plan.car]), pointOf(target)]);
      stroke(pen, `${DANGER}aa`, 1.5);
    }
    circle(pen, ...camera.toScreen(target.x, target.y), radius);
    stroke(pen, colour, taken ? 3 : 1.5, { dash: [(radius * TAU) / 6, (radius * TAU) / 12] });
    label(picture, shots.map(({ chance }) => percent(chance)).join(" "), pointOf(target), {
      colour,
      rise: -radius - 12,
      size: 15,
    });
  }
}
