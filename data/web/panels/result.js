// How the match ended, and what became of the player's cars.
/** @import { GameEvent, KillEvent, State } from "wreckon/protocol" */
/** @import { Frame } from "../match/timeline.js" */
import { make, part, say, update } from "../dom.js";
import { endingOf, listed, nameOf, ordinal, sentence, spaced, teamName } from "../words.js";

const MOST_CARS_TOLD = 4;

/** What wrecked each of the player's cars. The state does not say, so it is kept through reloads. */
export class WreckCauses {
  #key;

  /** @param {string} match */
  constructor(match) {
    this.#key = `wrecks ${match}`;
    /** @type {Record<string, string>} */
    this.causes = JSON.parse(sessionStorage.getItem(this.#key) ?? "{}");
  }

  /** @param {Frame} frame */
  note({ events, after }) {
    for (const event of events) {
      if (event.type !== "kill" || !after.you?.cars.includes(event.car)) continue;
      this.causes = { ...this.causes, [event.car]: causeOf(after, events, event) };
      sessionStorage.setItem(this.#key, JSON.stringify(this.causes));
    }
  }
}

/** @param {State} state @param {GameEvent[]} events @param {KillEvent} kill */
function causeOf(state, events, { car, other }) {
  const killer = other && nameOf(state, other);
  for (const event of [...events].reverse()) {
    if (event.type === "hit" && event.other === car && (event.car ?? other) === other) {
      const what = event.reason === "burn" ? "fire" : spaced(event.weapon ?? "trap");
      return killer ? `by ${killer}'s ${what}` : `by ${what}`;
    }
    if (event.type === "impact" && event.car === car && !event.other && !other)
      return "against a wall";
    if (
      event.type === "impact" &&
      killer &&
      [event.car, event.other].every((id) => id === car || id === other)
    )
      return `in a crash with ${killer}`;
  }
  if (!state.trails[car]) return killer ? `by ${killer}` : "";
  return killer ? `on ${killer}'s trail` : "on its own trail or a wall";
}

/** @param {State} state @param {Record<string, string>} causes */
export function showResult(state, causes) {
  const { result, you } = state;
  const own = (you?.cars ?? []).filter((id) => state.cars[id]);
  const fates = own.slice(0, MOST_CARS_TOLD).map((id) => fateOf(state, id, causes[id]));
  const isOut = own.length > 0 && own.every((id) => state.cars[id].status !== "active");
  say("fate", !result && isOut && `${fates.join(" ")} The match goes on.`);
  part("result").hidden = !result;
  if (!result) return part("result").classList.remove("closed");
  part("result-close").onclick = () => part("result").classList.add("closed");
  const hasWon = own.some((id) => result.winners.includes(id));
  const verdict = own.length > 0 ? "Defeat" : "Match over";
  const title =
    result.winners.length === 0 && result.reason !== "wiped_out" ? "No winner" : verdict;
  part("result-title").textContent = hasWon ? "Victory" : title;
  say("result-winners", winnersOf(state, result.winners));
  say("result-reason", [endingOf(result.reason), result.error].filter(Boolean).join(" "));
  update(
    part("result-fates"),
    fates.map((line) => make("li", {}, line)),
  );
}

/** @param {State} state @param {string[]} winners */
function winnersOf(state, winners) {
  if (winners.length === 0) return undefined;
  const names = listed(
    winners.map((id) => nameOf(state, id)),
    16,
  );
  const [team, ...otherTeams] = new Set(winners.map((id) => state.cars[id]?.team));
  if (winners.length === 1) return `${names} wins.`;
  return team && otherTeams.length === 0
    ? sentence(`a win for ${teamName(team)}: ${names}`)
    : `${names} win.`;
}

/** @param {State} state @param {string} id @param {string | undefined} cause */
function fateOf(state, id, cause) {
  const { status } = state.cars[id];
  const who = state.you?.cars.length === 1 ? "Your car" : nameOf(state, id);
  const end = {
    active: "",
    finished: "finished",
    retired: "retired",
    wrecked: `was wrecked ${cause ?? ""}`.trim(),
  }[status];
  const placing = placingOf(state, id);
  return `${who} ${[end, placing].filter(Boolean).join(", and ") || "was still driving"}.`;
}

/** @param {State} state @param {string} id */
function placingOf({ cars, result }, id) {
  const place = cars[id].place ?? (result?.places.indexOf(id) ?? -1) + 1;
  if (place === 0 || result?.places.length === 1) return undefined;
  const isShared = Object.values(cars).filter((car) => car.place === place).length > 1;
  if (isShared) return `shared ${ordinal(place)} place`;
  return `came ${ordinal(place)}${result ? ` of ${result.places.length}` : ""}`;
}
