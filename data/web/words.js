// The protocol's codes and ids, in a player's words.
/** @import { ErrorCode, NoticeCode, State } from "wreckon/protocol" */
import { Disconnected, Refused } from "./client/index.js";

const KMH_PER_MS = 3.6;
const lists = new Intl.ListFormat("en-GB");

/** @type {Partial<Record<ErrorCode | Refused["code"], string>>} */
const REFUSALS = {
  rate_limited: "That was too fast. Wait a moment, and try again.",
  too_many_connections: "The server is full. Try again soon.",
  unknown_map: "That map is no longer on the server.",
  unknown_setup: "That game is no longer on offer.",
  too_many_matches: "You have too many unfinished matches. Finish or resign one first.",
  server_full: "The server has no room for another match. Try again soon.",
  unknown_match: "That match is over, or the link is wrong.",
  not_invited: "That match is private. Ask its host for the whole link.",
  no_spectators: "That match cannot be watched.",
  match_full: "That match has no seat left.",
  team_full: "That team is full.",
  already_in_match: "You are still in another match.",
  not_in_match: "You are no longer in that match.",
  already_started: "The match has already started.",
  not_seated: "Only the players can do that.",
  not_running: "The match is not being played just now.",
  not_finished: "The match is not over yet.",
  not_your_car: "That is not your car.",
  stale_turn: "That turn has already been played.",
  paused: "The server has paused all matches. Try again soon.",
  unavailable: "The match is moving to another server. Try again soon.",
  internal_error: "The server had a fault.",
  bad_protocol: "This page is out of date. Reload it.",
  unsure: "The connection broke, so that may not have arrived.",
  replaced: "You are now playing in another tab.",
  kicked: "The server's operator has removed you.",
  closed: "You are not connected.",
};

/** @type {Partial<Record<NoticeCode, string>>} The rest show in other ways. */
export const NOTICES = {
  shutdown: "The server is restarting. You will be reconnected.",
  paused: "The server has paused all matches. No time is counted meanwhile.",
  resumed: "Play goes on.",
  match_failed: "A fault in the server has ended this match.",
};

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  finished: "The match was played to its end.",
  last_standing: "No rival was left.",
  draw: "The last cars went out together.",
  turn_limit: "The turns ran out.",
  arrived: "The destination was reached.",
  outlasted: "The last wave was outlasted.",
  wiped_out: "No traveller survived.",
  score: "The score decided it.",
  resigned: "The other side resigned.",
  abandoned: "The players had gone.",
  ended: "The server's operator ended it.",
  over_limit: "It grew too large for the server.",
  match_failed: "The server had a fault.",
  script_error: "The mode's script had a fault.",
};

/** @param {string} name such as "light_gun" */
export const spaced = (name) => name.replaceAll("_", " ");

/** Typed text, as the server takes a name or a line of chat. @param {string} text */
export const oneLine = (text) => text.replace(/\p{Cc}/gu, " ").trim();

/** @param {string} text */
export const sentence = (text) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @param {unknown} news a string, or an error */
export function explain(news) {
  if (news instanceof Disconnected) return "The server cannot be reached.";
  if (news instanceof Refused) return REFUSALS[news.code] ?? sentence(unquoted(news.message));
  return news instanceof Error ? news.message : String(news);
}

/** @param {string} message which may name a request's members, as "cars_per_player" */
const unquoted = (message) => message.replace(/"(\w+)"/g, (_, name) => spaced(name));

/** @param {string} reason */
export const endingOf = (reason) =>
  (Object.hasOwn(ENDINGS, reason) && ENDINGS[reason]) || sentence(spaced(reason));

/** @param {State} state @param {string} car */
export const seatOf = (state, car) =>
  Object.entries(state.seats).find(([, seat]) => seat.cars.includes(car));

/** @param {State} state @param {string} id */
export function nameOf(state, id) {
  const seat = seatOf(state, id)?.[1];
  const isShared = Object.values(state.seats).some(
    (other) => other !== seat && other.name === seat?.name,
  );
  if (seat?.name) return seat.cars.length > 1 || isShared ? `${seat.name} ${id}` : seat.name;
  return `${state.cars[id]?.role ?? state.cars[id]?.driver ?? "car"} ${id}`;
}

/** @param {string} team */
export const teamName = (team) => (/^\d+$/.test(team) ? `team ${team}` : team);

/** "a, b and c", with a count for those past `most`. @param {string[]} names */
export function listed(names, most = 8) {
  const more = names.length - most;
  return lists.format(more > 1 ? [...names.slice(0, most), `${more} more`] : names);
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} place */
export function ordinal(place) {
  const isTeen = Math.floor(place / 10) % 10 === 1;
  return `${place}${(!isTeen && ["th", "st", "nd", "rd"][place % 10]) || "th"}`;
}

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} metresPerSecond */
export const kmh = (metresPerSecond) => Math.round(metresPerSecond * KMH_PER_MS);

/** @param {number} metres */
export const length = (metres) =>
  metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}
