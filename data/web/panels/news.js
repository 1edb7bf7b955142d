// The last few turns' events, in words.
/** @import { GameEvent, State } from "wreckon/protocol" */
/** @import { Timeline } from "../match/timeline.js" */
import { make, part, update } from "../dom.js";
import { nameOf, ordinal, spaced } from "../words.js";

const NEWS_FRAMES = 8;
const NEWS_LINES = 5;
const RETIREMENTS = {
  resigned: "resigned",
  no_route: "gave up, with no way forward",
  no_room: "has no room on the changed map",
  towed: "was towed out of the race",
};
const ROUTE_NEWS = {
  arrived: "has reached the end of the route",
  unreachable: "cannot reach a point of the route",
  attacked: "is under attack",
};

/** @param {Timeline} timeline @param {number} played the last turn that has been shown whole */
export function showNews(timeline, played) {
  const lines = timeline
    .upToNow(NEWS_FRAMES)
    .filter((frame) => frame.number <= played)
    .flatMap(({ number, events, after }) =>
      events.flatMap((event, index) => {
        const text = newsOf(after, event);
        return text ? [{ key: `${number} ${index}`, text }] : [];
      }),
    );
  update(
    part("news"),
    lines.slice(-NEWS_LINES).map(({ key, text }) => make("li", { key }, text)),
  );
}

/** @param {State} state @param {GameEvent} event */
function newsOf(state, event) {
  const car = "car" in event ? event.car : undefined;
  const who = car ? nameOf(state, car) : "";
  const other = "other" in event && event.other ? nameOf(state, event.other) : "";
  switch (event.type) {
    case "kill":
      return other ? `${other} wrecked ${who}` : `${who} crashed out`;
    case "impact": {
      const [taken, dealt] = [event.damage, event.other_damage ?? 0].map(Math.round);
      return other && taken + dealt > 0 && `${who} rammed ${other}: took ${taken}, dealt ${dealt}`;
    }
    case "lap":
      return `${who}: lap ${event.number} in ${event.seconds.toFixed(1)} s`;
    case "missed":
      return `${who} missed a checkpoint, and must go back`;
    case "wrong_way":
      return `${who} is going the wrong way`;
    case "penalty":
      return `${who}: ${event.seconds.toFixed(1)} s penalty for a short cut`;
    case "finish":
      return `${who} finished ${ordinal(event.number)}`;
    case "retire":
      return `${who} ${RETIREMENTS[event.reason] ?? "retired"}`;
    case "spawn":
      return event.reason === "respawn" && `${who} is back`;
    case "service":
      return `${who} was served at ${event.reason}`;
    case "wave":
      return `Wave ${event.number} has ${event.reason === "began" ? "begun" : "ended"}`;
    case "route":
      return state.you?.cars.includes(event.car) && `${who} ${ROUTE_NEWS[event.reason]}`;
    case "script":
      return who && `${who}: ${spaced(event.name)} ${other}`;
    default:
      return undefined;
  }
}
