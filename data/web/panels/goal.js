// What the chosen car has to do: the mode's objective, its scores, and where to go next.
/** @import { Car, Point, State } from "wreckon/protocol" */
/** @import { Picture } from "../draw/paint.js" */
import { make, part, say, update } from "../dom.js";
import { ACCENT, TAU, arrowhead, colourOfTeam, label, pointOf } from "../draw/paint.js";
import { distance } from "../numbers.js";
import { counted, length, listed, nameOf, teamName } from "../words.js";

const COMPASS = [
  "east",
  "north-east",
  "north",
  "north-west",
  "west",
  "south-west",
  "south",
  "south-east",
];
/** A station is explained to a car that is this near. */
const STATION_NEAR_M = 80;
const MOST_SCORES = 8;
const ARROW_PX = 22;
const ARROW_INSET_PX = 34;

/** The chosen car's next checkpoint, or the destination.
 * @param {Picture} picture @returns {{name: string, at: Point} | undefined} */
export function targetOf({ timeline, scenery: { map }, chosen = "" }) {
  const car = timeline.now().state.cars[chosen];
  const index = car?.next_checkpoint ?? -1;
  const gates = map.checkpoints[index]?.gates.map((gate) => gate.at);
  if (!gates) return map.destination && { name: "Destination", at: map.destination.at };
  const [at] = gates.sort((a, b) => distance(a, pointOf(car)) - distance(b, pointOf(car)));
  const count = map.checkpoints.length - 1;
  return { name: index < count ? `Checkpoint ${index + 1} of ${count}` : "Finish line", at };
}

/** @param {Picture} picture */
export function showGoal(picture) {
  const { state } = picture.timeline.now();
  const car = state.cars[picture.chosen ?? ""];
  const { wave = 0, waves } = state.progress;
  const facts = car?.status === "active" ? guidanceOf(picture, state, car) : [];
  if (waves)
    facts.push(wave > 0 ? `Wave ${wave} of ${waves}` : `${counted(waves, "wave")} to come`);
  say("objective", state.objective);
  say("guidance", facts.join(" · "));
  say("mode-text", state.text);
  showScores(state);
}

/** Points to the target from the edge of the view. @param {Picture} picture */
export function drawBearing(picture) {
  const { pen, camera, frame, t, chosen = "" } = picture;
  const [target, pose] = [targetOf(picture), frame.pose(chosen, t)];
  if (!target || !pose || frame.after.phase === "finished") return;
  const { left, top, angle, isBeyond } = camera.toEdge(target.at, ARROW_INSET_PX);
  if (!isBeyond) return;
  pen.save();
  pen.translate(left, top);
  pen.rotate(angle);
  arrowhead(pen, ARROW_PX, ACCENT);
  pen.restore();
  const text = length(distance(pointOf(pose), target.at));
  label(picture, text, camera.toWorld(left, top), { colour: ACCENT, rise: -22, size: 11 });
}

/** @param {Picture} picture @param {State} state @param {Car} car */
function guidanceOf(picture, { progress: { laps } }, car) {
  const facts = [];
  const target = targetOf(picture);
  if (laps && laps > 1) facts.push(`Lap ${Math.min((car.laps_done ?? 0) + 1, laps)} of ${laps}`);
  if (target) facts.push(`${target.name}: ${wayTo(car, target.at)}`);
  if (car.gap_m) facts.push(`${length(car.gap_m)} behind the leader`);
  const station = stationNear(picture, car);
  if (station) {
    const { name, turns, offers } = station;
    facts.push(`${name}: stop in its ring for ${counted(turns, "turn")} for ${listed(offers)}`);
  }
  return facts;
}

/** @param {Car} car @param {Point} point */
function wayTo(car, point) {
  const octant = Math.round(
    (COMPASS.length * Math.atan2(point[1] - car.y, point[0] - car.x)) / TAU,
  );
  return `${length(distance(pointOf(car), point))} ${COMPASS.at(octant)}`;
}

/** @param {Picture} picture @param {Car} car */
function stationNear({ scenery }, { x, y }) {
  const shifts = scenery.shiftsIn([
    x - STATION_NEAR_M,
    y - STATION_NEAR_M,
    x + STATION_NEAR_M,
    y + STATION_NEAR_M,
  ]);
  return scenery.map.stations.find(
    ({ stop, radius, offers }) =>
      offers.length > 0 &&
      shifts.some(([dx, dy]) => distance([x - dx, y - dy], stop) < radius + STATION_NEAR_M),
  );
}

/** @param {State} state */
function showScores(state) {
  const ownTeam = state.cars[state.you?.cars[0] ?? ""]?.team;
  const chips = Object.entries(state.scores ?? {})
    .sort((a, b) => b[1] - a[1])
    .filter(([team], index) => index < MOST_SCORES || team === ownTeam)
    .map(([team, score]) => {
      const members = Object.keys(state.cars).filter((id) => state.cars[id].team === team);
      const name = members.length === 1 ? nameOf(state, members[0]) : teamName(team);
      const points = make("b", {}, String(Math.round(100 * score) / 100));
      const chip = make(
        "li",
        { key: team, className: team === ownTeam ? "own" : "" },
        `${name}: `,
        points,
      );
      chip.style.setProperty("--team", colourOfTeam(team));
      return chip;
    });
  update(part("scores"), chips);
}
