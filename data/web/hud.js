// The panels round the canvas: title, standings, damage, news and result.
/** @import { Picture } from "./paint.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Car, Catalogue, GameEvent, Side, State } from "./types.js" */
import { make, part, spaced } from "./dom.js";
import { colourOf, conditionOf, gauge, nameOf } from "./paint.js";

const MOST_ROWS = 12;
const NEWS_FRAMES = 8;
const NEWS_LINES = 5;
const KMH_PER_MS = 3.6;

/** @type {{state?: State, chosen?: string}} What the panels were last built from. */
let shown = {};

/** @param {Picture} picture @param {Stage} stage */
export function showHud({ timeline, catalogue }, stage) {
  const { frame, t, state } = timeline.now();
  part("follow").ariaPressed = String(stage.following);
  if (shown.state === state && shown.chosen === stage.chosen) return;
  shown = { state, chosen: stage.chosen };

  const played = t < 1 ? frame.turn - 1 : frame.turn;
  part("title").textContent = state.map.name;
  part("subtitle").textContent = subtitleOf(state);
  part("turn").textContent = String(state.phase === "finished" ? played : played + 1);
  showStandings(state, catalogue, stage);
  showDamage(state, catalogue, stage.chosen);
  showResult(state);
  const news = timeline
    .upToNow(NEWS_FRAMES)
    .filter((each) => each.turn <= played)
    .flatMap((each) => each.events.map((event) => newsOf(each.after, event)))
    .filter(Boolean);
  part("news").replaceChildren(...news.slice(-NEWS_LINES).map((line) => make("li", {}, line)));
}

/** @param {State} state */
function subtitleOf({ mode, map, progress, rules }) {
  return [
    mode !== map.name && mode,
    progress.laps && `${progress.laps} ${progress.laps > 1 ? "laps" : "lap"}`,
    progress.waves && `wave ${progress.wave ?? 0} of ${progress.waves}`,
    rules.seed !== undefined && "known seed",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {number} share @param {string} title */
function bar(share, title) {
  const fill = make("i");
  fill.style.width = `${100 * share}%`;
  fill.style.background = gauge(share);
  return make("span", { className: "bar", title: `${title} ${Math.round(100 * share)}%` }, fill);
}

/** @param {State} state @param {Catalogue} catalogue @param {Stage} stage */
function showStandings(state, catalogue, stage) {
  const own = state.you?.cars ?? [];
  /** @param {[string, Car]} entry */
  const rank = ([id, car]) => car.place ?? (own.includes(id) ? 0 : car.status === "active" ? 1 : 2);
  const cars = Object.entries(state.cars).sort((a, b) => rank(a) - rank(b));
  const listed = cars.filter(([id], index) => index < MOST_ROWS || own.includes(id));
  const rows = listed.map(([id, car]) => {
    const laps = state.progress.laps;
    const lap = laps ? `${Math.min((car.laps_done ?? 0) + 1, laps)}/${laps}` : "";
    const row = make(
      "li",
      { className: car.status, onpointerdown: () => stage.follow(id) },
      make("b", {}, String(car.place ?? "")),
      make("span", { className: "name" }, nameOf(state, id)),
      make("small", {}, car.status === "active" ? lap : car.status),
      bar(conditionOf(car, catalogue), "condition"),
    );
    row.style.setProperty("--team", colourOf(car));
    row.classList.toggle("own", own.includes(id));
    row.classList.toggle("chosen", id === stage.chosen);
    return row;
  });
  const unlisted = cars.length - listed.length;
  if (unlisted > 0) rows.push(make("li", { className: "more" }, `and ${unlisted} more`));
  part("standings").replaceChildren(...rows);
}

/** @param {State} state @param {Catalogue} catalogue @param {string | undefined} id */
function showDamage(state, catalogue, id) {
  const car = id === undefined ? undefined : state.cars[id];
  part("damage").hidden = !car;
  if (!car || id === undefined) return;
  part("damage").style.setProperty("--team", colourOf(car));
  part("damage-name").textContent = nameOf(state, id);
  part("armour").title = `Armour on each side of this ${spaced(car.chassis)} chassis`;
  part("speed").textContent = String(Math.round(Math.hypot(car.vx, car.vy) * KMH_PER_MS));
  for (const [side, armour] of Object.entries(car.armour)) {
    const whole = catalogue.chassis[car.chassis].armour[/** @type {Side} */ (side)];
    part(`armour-${side}`).textContent = String(Math.ceil(armour));
    part(`armour-${side}`).style.color = gauge(Math.min(1, armour / (whole || 1)));
  }
  part("health").replaceChildren(
    ...Object.entries(car.health).flatMap(([name, share]) => [
      make("small", {}, name),
      bar(share, name),
    ]),
  );
}

/** @param {State} state */
function showResult(state) {
  const { result, you } = state;
  part("result").hidden = !result;
  if (!result) return;
  const winners = result.winners.slice(0, 3).map((id) => nameOf(state, id));
  const won = you?.cars.some((id) => result.winners.includes(id));
  const verdict =
    winners.length > 0 ? `${winners.join(", ")} ${winners.length > 1 ? "win" : "wins"}` : "";
  part("result-title").textContent = won ? "Victory" : verdict || "Match over";
  part("result-reason").textContent = spaced(result.reason);
}

/** @param {State} state @param {GameEvent} event */
function newsOf(state, { type, car, other, number, seconds, reason }) {
  const who = car ? nameOf(state, car) : "";
  switch (type) {
    case "kill":
      return other ? `${nameOf(state, other)} wrecked ${who}` : `${who} crashed out`;
    case "lap":
      return `${who}: lap ${number} in ${seconds?.toFixed(1)} s`;
    case "missed":
      return `${who} missed a checkpoint, and must go back`;
    case "wrong_way":
      return `${who} is going the wrong way`;
    case "penalty":
      return `${who}: ${seconds?.toFixed(1)} s penalty for a short cut`;
    case "finish":
      return `${who} finished in place ${number}`;
    case "retire":
      return `${who} retired: ${spaced(reason ?? "")}`;
    case "service":
      return `${who} was served at ${reason}`;
    case "wave":
      return `Wave ${number} ${reason}`;
    default:
      return "";
  }
}
