// The panels round the canvas that follow the picture: title, standings and damage.
/** @import { Car, Catalogue, Side, State } from "wreckon/protocol" */
/** @import { Picture } from "../draw/paint.js" */
/** @import { Show, Stage } from "../draw/stage.js" */
import { watchForChange } from "../changes.js";
import { make, part, say, update } from "../dom.js";
import { colourOf, conditionOf, colourOfShare } from "../draw/paint.js";
import { counted, kmh, nameOf, percent, seatOf, spaced } from "../words.js";
import { showGoal } from "./goal.js";
import { showNews } from "./news.js";
import { showResult } from "./result.js";

const MOST_ROWS = 12;

let hasChanged = watchForChange();

/** Until the next match has been drawn. */
export function clearHud() {
  hasChanged = watchForChange();
  part("match").ariaBusy = "true";
  part("result").classList.remove("closed");
  for (const id of ["title", "subtitle", "turn", "turn-limit"]) part(id).textContent = "";
}

/** @param {Picture} picture @param {Stage} stage @param {Show} show */
export function showHud(picture, stage, { awaited, wrecks }) {
  const { timeline, catalogue } = picture;
  const { frame, t, state } = timeline.now();
  if (!hasChanged(state, stage.chosen, stage.framing, awaited, wrecks?.causes)) return;

  const played = t < 1 ? frame.number - 1 : frame.number;
  part("match").ariaBusy = "false";
  part("follow").ariaPressed = String(stage.framing === "follow");
  part("fit").ariaPressed = String(stage.framing === "whole");
  part("title").textContent = state.map.name;
  part("subtitle").textContent = subtitleOf(state);
  part("turn").textContent = String(state.phase === "finished" ? played : played + 1);
  part("turn-limit").textContent = state.rules.turns ? `of ${state.rules.turns}` : "";
  showStandings(state, catalogue, stage, awaited ?? []);
  showDamage(state, catalogue, stage.chosen);
  showGoal(picture);
  showResult(state, wrecks?.causes ?? {});
  showNews(timeline, played);
}

/** @param {State} state */
function subtitleOf({ mode, map, progress, rules }) {
  const facts = [
    mode !== map.name && spaced(mode),
    progress.laps && counted(progress.laps, "lap"),
    rules.seed !== undefined && `seed ${rules.seed}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {number} share @param {string} title */
function bar(share, title) {
  const fill = make("i");
  fill.style.width = `${100 * share}%`;
  fill.style.background = colourOfShare(share);
  return make("span", { className: "bar", title: `${title} ${percent(share)}` }, fill);
}

/** @param {State} state @param {Catalogue} catalogue @param {Stage} stage @param {string[]} awaited */
function showStandings(state, catalogue, stage, awaited) {
  const own = state.you?.cars ?? [];
  /** @param {[string, Car]} entry */
  const rank = ([id, car]) => car.place ?? (own.includes(id) ? 0 : car.status === "active" ? 1 : 2);
  const cars = Object.entries(state.cars).sort((a, b) => rank(a) - rank(b));
  const listed = cars.filter(([id], index) => index < MOST_ROWS || own.includes(id));
  const rows = listed.map(([id, car]) => {
    const row = make(
      "li",
      { key: id, className: car.status, onclick: () => stage.pick(id) },
      make("b", {}, String(car.place ?? "")),
      make("span", { className: "name" }, nameOf(state, id)),
      statusOf(state, id, awaited),
      bar(conditionOf(car, catalogue), "condition"),
    );
    row.style.setProperty("--team", colourOf(car));
    row.classList.toggle("own", own.includes(id));
    row.classList.toggle("chosen", id === stage.chosen);
    return row;
  });
  const unlisted = cars.length - listed.length;
  update(part("standings"), [
    ...rows,
    unlisted > 0 && make("li", { className: "more" }, `and ${unlisted} more`),
  ]);
}

/** @param {State} state @param {string} id @param {string[]} awaited */
function statusOf(state, id, awaited) {
  const { status, laps_done = 0 } = state.cars[id];
  const [seatId = "", seat] = seatOf(state, id) ?? [];
  const { laps } = state.progress;
  if (status !== "active") return make("small", {}, status);
  if (seat?.player && state.phase === "running") {
    if (seat.resigned) return make("small", {}, "resigned");
    if (seat.left) return make("small", {}, "AI drives");
    if (!seat.connected) return make("small", { className: "gone" }, "gone");
    if (awaited.includes(seatId) && seatId !== state.you?.seat)
      return make("small", { className: "awaited" }, "thinking");
  }
  return make("small", {}, laps ? `${Math.min(laps_done + 1, laps)}/${laps}` : "");
}

/** @param {State} state @param {Catalogue} catalogue @param {string | undefined} id */
function showDamage(state, catalogue, id) {
  const car = id === undefined ? undefined : state.cars[id];
  part("damage").hidden = !car;
  if (!car || id === undefined) return;
  part("damage").style.setProperty("--team", colourOf(car));
  part("damage-name").textContent = nameOf(state, id);
  part("armour").title = `Armour on each side of this ${spaced(car.chassis)} chassis`;
  part("speed").textContent = String(kmh(Math.hypot(car.vx, car.vy)));
  say("burning", Boolean(car.burning) && "on fire");
  for (const [side, armour] of Object.entries(car.armour)) {
    const whole = catalogue.chassis[car.chassis].armour[/** @type {Side} */ (side)];
    part(`armour-${side}`).textContent = String(Math.ceil(armour));
    part(`armour-${side}`).style.color = colourOfShare(Math.min(1, armour / (whole || 1)));
  }
  const health = Object.entries(car.health);
  update(
    part("health"),
    health.flatMap(([name, share]) => [make("small", {}, name), bar(share, name)]),
  );
}
