// Draws a player's plans: the ghost cars, where they can reach, and what they can shoot.
/** @import { Picture } from "./paint.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Car, Shot, State } from "./types.js" */
import { slab } from "./cars.js";
import {
  ACCENT,
  DANGER,
  MOUNT_ANGLES,
  TURN,
  at,
  circle,
  colourOf,
  disc,
  label,
  pointOf,
  stroke,
  trace,
} from "./paint.js";
import { followTrack, poseOf } from "./timeline.js";

/** @param {Shot} shot */
export const percent = (shot) => `${Math.round(100 * (shot.chance ?? 0))}%`;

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
    const range = catalogue.weapons[weapon].range_m;
    if (!range) continue;
    at(picture, { ...car, heading: car.heading + MOUNT_ANGLES[mount] }, () => {
      pen.beginPath();
      pen.moveTo(0, 0);
      pen.arc(0, 0, range, -TURN / 8, TURN / 8);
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
  const { pen, camera, catalogue, scenery } = picture;
  if (!plan.preview) return;
  trace(picture, [pointOf(car), ...plan.via]);
  stroke(pen, "#ffffff88", 1.5, { dash: [3, 6] });
  for (const point of plan.via) disc(pen, ...camera.toScreen(...point), 5, ACCENT);

  const chassis = catalogue.chassis[car.chassis];
  const line = followTrack(car, plan.preview.track).map(pointOf);
  const [x, y, heading] = plan.preview.end;
  const nose = chassis.length_m / 2;
  const crashes = scenery.blocks([
    ...line,
    [x + nose * Math.cos(heading), y + nose * Math.sin(heading)],
  ]);
  const colour = plan.sent ? "#5ee36b" : crashes ? DANGER : "#ffffff";
  trace(picture, line);
  stroke(pen, colour, 2, { dash: [7, 5] });
  at(picture, poseOf(plan.preview.end), () => {
    slab(pen, chassis, [-0.5, 0.5], 1, 0.42, `${colourOf(car)}66`);
    stroke(pen, colour, 2 / camera.scale);
    slab(pen, chassis, [0.08, 0.2], 0.76, 0.2, `${colour}aa`);
  });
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
    stroke(pen, colour, taken ? 3 : 1.5, { dash: [(radius * TURN) / 6, (radius * TURN) / 12] });
    label(picture, shots.map(percent).join(" "), pointOf(target), {
      colour,
      rise: -radius - 12,
      size: 15,
    });
  }
}
