// Draws what lies on the ground: dropped weapons, and whatever a mode has placed.
/** @import { EffectName, GameObject } from "wreckon/protocol" */
/** @import { Picture } from "./paint.js" */
import { lerp } from "../numbers.js";
import { spaced } from "../words.js";
import {
  ACCENT,
  DANGER,
  SERVICE,
  TAU,
  at,
  circle,
  colourOfTeam,
  disc,
  glow,
  label,
  noise,
  stroke,
} from "./paint.js";

const LEAST_MARKER_PX = 6;
/** Below this many pixels a metre, objects are not named. */
const NAME_SCALE = 2;

/** How a dropped weapon looks, by its first effect. Its name means nothing to the game.
 * @type {Partial<Record<EffectName, (picture: Picture, radius: number, seed: number) => void>>} */
const LOOKS = {
  damage: drawMine,
  blast: drawMine,
  slip: drawOil,
  puncture: drawSpikes,
  smoke: drawSmoke,
};

/** By its team, or else by whether it helps or harms. @param {GameObject} object */
export function colourOfObject({ team, effects }) {
  if (team) return colourOfTeam(team);
  if (effects.length === 0) return ACCENT;
  return effects.every((effect) => effect === "repair" || effect === "rearm") ? SERVICE : DANGER;
}

/** @param {Picture} picture @param {"ground" | "air"} level smoke, and what is carried, go over the cars */
export function drawObjects(picture, level) {
  const { frame, t, camera } = picture;
  const { before, after } = frame;
  const objects = t < 1 ? { ...after.objects, ...before.objects } : after.objects;
  for (const [id, object] of Object.entries(objects)) {
    const isInAir = object.carrier || object.effects.includes("smoke");
    const place = (isInAir ? "air" : "ground") === level && placeOf(picture, id, object);
    if (!place || !camera.sees(place.x, place.y, object.radius)) continue;
    const look = object.weapon && LOOKS[object.effects[0]];
    if (look) at(picture, place, () => look(picture, object.radius, Number(id)));
    else drawMarker(picture, object, place);
  }
}

/** @param {Picture} picture @param {string} id @param {GameObject} object
 * @returns {{x: number, y: number} | undefined} nothing before it appears, or once it is used up */
function placeOf({ frame, t }, id, object) {
  if (t === 1) return object;
  const carrier = object.carrier && frame.pose(object.carrier, t);
  if (carrier) return { x: carrier.x, y: carrier.y };
  const news = frame.events.find((event) => "object" in event && event.object === id);
  const end = frame.after.objects[id];
  if (!end) return news && news.t < t ? undefined : object;
  if (!frame.before.objects[id] && news?.type !== "drop") return undefined;
  if (!object.weapon) return object;
  // A dropped weapon slides.
  const [x, y] = news?.type === "drop" ? news.at : [object.x, object.y];
  return { x: lerp(x, end.x, t), y: lerp(y, end.y, t) };
}

/** For any kind of object: a ring, a diamond and its name.
 * @param {Picture} picture @param {GameObject} object @param {{x: number, y: number}} place */
function drawMarker(picture, object, { x, y }) {
  const { pen, camera } = picture;
  const colour = colourOfObject(object);
  const size = Math.max(Math.min(object.radius / 2, 1.2), LEAST_MARKER_PX / camera.scale);
  at(picture, { x, y, heading: TAU / 8 }, () => {
    disc(pen, 0, 0, object.radius, `${colour}30`);
    stroke(pen, colour, 1.5 / camera.scale);
    pen.beginPath();
    pen.rect(-size, -size, 2 * size, 2 * size);
    pen.fillStyle = colour;
    pen.fill();
    stroke(pen, "#fff", 1.5 / camera.scale);
  });
  const rise = 10 + Math.max(object.radius, 1.5 * size) * camera.scale;
  if (camera.scale > NAME_SCALE && !object.carrier)
    label(picture, spaced(object.kind), [x, y], { colour, rise, size: 11 });
}

/** @param {Picture} picture @param {number} radius @param {number} seed */
function drawMine({ pen, timeline }, radius, seed) {
  disc(pen, 0, 0, radius, "#15171c");
  stroke(pen, "#8a919e", 0.12);
  pen.globalAlpha = 0.6 + 0.4 * Math.sin(6 * timeline.clock + seed);
  glow(pen, 0, 0, 2 * radius, DANGER);
}

/** @param {Picture} picture @param {number} radius @param {number} seed */
function drawOil({ pen }, radius, seed) {
  for (const [x, y] of scatter(radius / 2, seed)) disc(pen, x, y, radius * 0.55, "#08070dc0");
  circle(pen, 0, 0, radius * 0.4);
  stroke(pen, "#7a5cff55", 0.15, { dash: [0.9, 0.6] });
}

/** @param {Picture} picture @param {number} radius @param {number} seed */
function drawSpikes({ pen }, radius, seed) {
  for (const [x, y] of scatter(radius, seed)) disc(pen, x, y, 0.15, "#dfe5ee");
  circle(pen, 0, 0, radius);
  stroke(pen, "#dfe5ee55", 0.15, { dash: [0.9, 0.6] });
}

/** @param {Picture} picture @param {number} radius @param {number} seed */
function drawSmoke({ pen }, radius, seed) {
  pen.globalAlpha = 0.4;
  for (const [x, y] of scatter(radius / 2, seed)) glow(pen, x, y, radius * 0.8, "#c9cfdb");
}

/** @param {number} radius @param {number} seed */
function scatter(radius, seed) {
  return Array.from({ length: 9 }, (_, i) => {
    const [angle, out] = [TAU * noise(seed, i), radius * noise(i, seed)];
    return [out * Math.cos(angle), out * Math.sin(angle)];
  });
}
