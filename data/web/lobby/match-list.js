/** @import { MatchSummary, OwnMatch } from "wreckon/protocol" */
import { linkTo } from "../address.js";
import { make, part, update } from "../dom.js";
import { counted, duration, listed, spaced } from "../words.js";

/** @typedef {MatchSummary & Partial<OwnMatch>} Row */

/** A list of matches whose rows hold still as it is refreshed. */
export class MatchList {
  /** @type {Map<string, Row>} In the order that they were first seen. */
  #rows = new Map();
  #list;

  /** @param {string} id */
  constructor(id) {
    this.#list = part(id);
  }

  /** @param {Row[]} matches @param {string} [player] */
  show(matches, player) {
    const current = new Set(matches.map(({ match }) => match));
    // Removing a row would move another under the pointer.
    const isAimedAt = this.#list.matches(":hover") && matchMedia("(hover)").matches;
    for (const id of this.#rows.keys()) if (!current.has(id) && !isAimedAt) this.#rows.delete(id);
    for (const row of matches) this.#rows.set(row.match, row);
    const rows = [...this.#rows.values()].map((row) => rowOf(row, !current.has(row.match), player));
    update(this.#list, rows);
  }
}

/** @param {Row} row @param {boolean} isGone @param {string | undefined} player */
function rowOf(row, isGone, player) {
  const { match, invite, map, mode, phase, turn, cars, players, open_seats, role } = row;
  const facts = [spaced(mode), counted(cars, "car"), phase === "running" ? `turn ${turn}` : phase];
  if (phase === "waiting") facts.push(`${players - open_seats} of ${players} seats taken`);
  if (row.private) facts.push("private");
  const hasSeat = role === "seated" || role === "left";
  const wayIn = hasSeat ? (phase === "finished" ? "Result" : "Resume") : "Join";
  /** @param {"join" | "watch"} way @param {string} className @param {string} text */
  const link = (way, className, text) =>
    make("a", { key: way, className, href: linkTo({ way, match, invite }) }, text);
  return make(
    "li",
    { key: match, inert: isGone },
    make(
      "span",
      {},
      make("b", {}, map),
      make("small", {}, facts.join(" · ")),
      awaitedIn(row, player),
    ),
    (hasSeat || (open_seats > 0 && phase === "waiting")) && link("join", "button primary", wayIn),
    !hasSeat && row.spectators && link("watch", "button", "Watch"),
  );
}

/** @param {Row} row @param {string | undefined} player */
function awaitedIn({ awaited, remaining_ms }, player) {
  if (!awaited?.length) return undefined;
  const isOwnTurn = awaited.some((seat) => seat.player === player);
  const who = isOwnTurn
    ? "Your turn"
    : `Waiting for ${listed(
        awaited.map(({ name }) => name),
        3,
      )}`;
  const left = remaining_ms === undefined ? "" : `, ${duration(remaining_ms)} left`;
  return make("small", { className: isOwnTurn ? "own-turn" : "" }, who + left);
}
