// Shots, sparks, fire and tyre marks. Each is a function of its age, and keeps no state.
/** @import { Pen, Picture } from "./paint.js" */
/** @import { GameEvent, Point } from "wreckon/protocol" */
/** @import { CarPose } from "../client/index.js" */
/** @import { Frame } from "../match/timeline.js" */
import { lerp } from "../numbers.js";
import { carsOnShow } from "./cars.js";
import {
  ACCENT,
  SERVICE,
  TAU,
  at,
  circle,
  conditionOf,
  glow,
  label,
  noise,
  stroke,
  trace,
} from "./paint.js";

/** The poses in a turn's track. */
const SLICES = 10;
const EFFECT_FRAMES = 3;
const MARK_FRAMES = 14;
/** Sideways acceleration, in m/s², above which tyres leave marks. */
const SKID_ACCELERATION = 6.5;
const TRACER_S = 0.45;
const SPARK_S = 0.7;
const NUMBER_S = 1.5;
const BLAST_S = 1.6;

/** @param {Picture} picture */
export function drawTyreMarks(picture) {
  const { pen, camera, timeline } = picture;
  if (camera.scale < 2) return;
  timeline
    .upToNow(MARK_FRAMES)
    .reverse()
    .forEach((frame, turnsAgo) => {
      const slices = turnsAgo > 0 ? SLICES : Math.floor(picture.t * SLICES);
      pen.globalAlpha = 0.42 * (1 - turnsAgo / MARK_FRAMES);
      pen.beginPath();
      for (const [id, car] of Object.entries(frame.after.cars)) {
        const path = camera.sees(car.x, car.y, 50) ? (frame.path(id) ?? []) : [];
        for (let i = 0; i < Math.min(slices, path.length - 1); i++) {
          if (skids(path[i], path[i + 1])) addMarks(picture, path[i], path[i + 1]);
        }
      }
      stroke(pen, "#08090c", 0.3 * camera.scale);
    });
  pen.globalAlpha = 1;
}

/** @param {CarPose} from @param {CarPose} to */
function skids(from, to) {
  const speed = Math.hypot(to.x - from.x, to.y - from.y) * SLICES;
  return speed * Math.abs(to.heading - from.heading) * SLICES > SKID_ACCELERATION;
}

/** @param {Picture} picture @param {CarPose} from @param {CarPose} to */
function addMarks({ pen, camera }, from, to) {
  for (const side of [-0.8, 0.8]) {
    /** @param {CarPose} pose */
    const rearWheel = ({ x, y, heading }) => {
      const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
      return camera.toScreen(x - 1.35 * cos - side * sin, y - 1.35 * sin + side * cos);
    };
    pen.moveTo(...rearWheel(from));
    pen.lineTo(...rearWheel(to));
  }
}

/** @param {Picture} picture */
export function drawEffects(picture) {
  const { pen, timeline, catalogue } = picture;
  for (const { id, car, pose } of carsOnShow(picture)) {
    const burning = car.status === "wrecked" || Boolean(car.burning);
    if (!burning && conditionOf(car, catalogue) > 0.4) continue;
    at(picture, { x: pose.x, y: pose.y }, () =>
      drawSmoke(pen, timeline.clock, Number(id), burning),
    );
  }
  for (const frame of timeline.upToNow(EFFECT_FRAMES)) {
    frame.events.forEach((event, index) => {
      const age = timeline.clock - frame.startsAt - event.t;
      if (age < 0 || !("at" in event) || !event.at) return;
      pen.save();
      drawEvent(picture, frame, { ...event, at: event.at }, age, frame.number + index / 16);
      pen.restore();
    });
  }
}

/** @param {Picture} picture @param {Frame} frame @param {GameEvent & {at: Point}} event
 * @param {number} age @param {number} seed */
function drawEvent(picture, frame, event, age, seed) {
  const { pen } = picture;
  const place = { x: event.at[0], y: event.at[1] };
  /** Sparks and numbers go with the car that they are about. @param {string | undefined} car */
  const placeOf = (car) => (car && frame.pose(car, Math.min(event.t + age, 1))) || place;
  switch (event.type) {
    case "shot":
      if (event.to && age < TRACER_S) drawTracer(picture, event.at, event.to, age / TRACER_S);
      return;
    case "hit": {
      const where = placeOf(event.other);
      const isMine = frame.before.objects[event.object ?? ""]?.effects.includes("damage");
      if (isMine) at(picture, place, () => drawBlast(pen, age / BLAST_S, 5, seed));
      at(picture, where, () => drawSparks(pen, age / SPARK_S, 5, seed));
      return drawNumber(picture, where, event.damage, age / NUMBER_S);
    }
    case "impact":
      at(picture, place, () => drawSparks(pen, age / SPARK_S, 2 + (event.speed ?? 0) / 4, seed));
      drawNumber(picture, placeOf(event.other), event.other_damage ?? 0, age / NUMBER_S);
      return drawNumber(picture, placeOf(event.car), event.damage, age / NUMBER_S);
    case "blast":
      return at(picture, place, () => drawBlast(pen, age / BLAST_S, event.radius, seed));
    case "kill":
      return at(picture, place, () => drawBlast(pen, age / BLAST_S, 11, seed));
    case "service":
      if (age < NUMBER_S)
        label(picture, "+", event.at, { colour: SERVICE, rise: 40 * age, size: 26 });
  }
}

/** @param {Picture} picture @param {Point} from @param {Point} to @param {number} life 0 to 1 */
function drawTracer(picture, from, to, life) {
  const { pen } = picture;
  /** @param {number} share @returns {Point} */
  const along = (share) => [lerp(from[0], to[0], share), lerp(from[1], to[1], share)];
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha = 1 - life * life;
  trace(picture, [along(life * life), along(Math.min(1, 0.3 + 3 * life))]);
  stroke(pen, "#ff8a2a66", 6);
  stroke(pen, "#fff3c4", 1.8);
  at(picture, { x: from[0], y: from[1] }, () => glow(pen, 0, 0, 3.5 * (1 - life), ACCENT));
}

/** @param {Pen} pen @param {number} life @param {number} reach @param {number} seed */
function drawSparks(pen, life, reach, seed) {
  if (life >= 1) return;
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha = 1 - life;
  glow(pen, 0, 0, reach * 0.6, "#ff9a3c");
  pen.beginPath();
  for (let i = 0; i < 14; i++) {
    const [angle, out] = [TAU * noise(seed, i), reach * Math.sqrt(life) * (0.4 + noise(i, seed))];
    pen.moveTo(0.7 * out * Math.cos(angle), 0.7 * out * Math.sin(angle));
    pen.lineTo(out * Math.cos(angle), out * Math.sin(angle));
  }
  stroke(pen, "#ffe9a8", 0.16);
}

/** @param {Pen} pen @param {number} life @param {number} radius @param {number} seed */
function drawBlast(pen, life, radius, seed) {
  if (life >= 1) return;
  const spread = radius * (1 - (1 - life) ** 3);
  pen.globalAlpha = (1 - life) ** 3;
  circle(pen, 0, 0, 1.6 * spread);
  stroke(pen, "#fff", 0.35);
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha = 1 - life;
  for (let i = 0; i < 9; i++) {
    const [angle, out] = [TAU * noise(seed, i), 0.6 * spread * noise(i, seed)];
    const colour = i % 3 ? "#e8480f" : "#ffc247";
    glow(pen, out * Math.cos(angle), out * Math.sin(angle), 1 + 0.6 * spread, colour);
  }
  drawSparks(pen, life, 1.6 * radius, seed);
}

/** @param {Picture} picture @param {{x: number, y: number}} place @param {number} damage @param {number} life */
function drawNumber(picture, { x, y }, damage, life) {
  if (life >= 1 || damage < 1) return;
  picture.pen.globalAlpha = Math.min(1, 3 * (1 - life));
  label(picture, `−${Math.round(damage)}`, [x, y], {
    colour: "#ffd9a0",
    rise: -18 - 30 * life,
    size: 16,
  });
}

/** @param {Pen} pen @param {number} clock @param {number} seed @param {boolean} burning */
function drawSmoke(pen, clock, seed, burning) {
  const puffs = 7;
  for (let i = 0; i < puffs; i++) {
    const life = (((clock * 0.45 + i / puffs) % 1) + 1) % 1;
    pen.globalAlpha = (burning ? 0.7 : 0.35) * Math.sin(Math.PI * life);
    const drift = life * (burning ? 7 : 3);
    glow(pen, drift + noise(seed, i), drift * (0.3 + noise(i, seed)), 1.2 + 2.6 * life, "#17181c");
  }
  if (!burning) return;
  pen.globalCompositeOperation = "lighter";
  for (let i = 0; i < 3; i++) {
    pen.globalAlpha = 0.6 + 0.25 * Math.sin(clock * (9 + 4 * i) + seed);
    glow(pen, noise(seed, i) - 0.5, noise(i, seed) - 0.5, 2.4 - 0.6 * i, i ? "#ffa32e" : "#e8480f");
  }
}

/** Darkens all that the viewer's cars cannot see. @param {Picture} picture */
export function drawFog({ pen, camera, frame, t }) {
  const { rules, you, cars } = frame.after;
  if (!rules.sight_m || !you) return;
  pen.save();
  for (const id of you.cars.filter((each) => cars[each])) {
    const { x, y } = frame.poseAt(id, t);
    const outside = new Path2D();
    outside.rect(0, 0, camera.width, camera.height);
    outside.arc(...camera.toScreen(x, y), rules.sight_m * camera.scale, 0, TAU);
    pen.clip(outside, "evenodd");
  }
  pen.fillStyle = "#070910b0";
  pen.fillRect(0, 0, camera.width, camera.height);
  pen.restore();
}
