// Getting into a match from its link, and out of it again.
/** @import { Snapshot, State } from "wreckon/protocol" */
/** @import { Destination } from "../address.js" */
/** @import { Client } from "../client/index.js" */
import { redirect } from "../address.js";
import { Refused } from "../client/index.js";
import { find, part } from "../dom.js";
import { openGarage } from "../lobby/garage.js";
import { savedLoadout } from "../profile.js";
import { toast } from "../toast.js";
import { spaced } from "../words.js";

const MOST_OWN_MATCHES = 1000;

/**
 * A newcomer first picks a name and a car. If the match cannot be entered, the page goes elsewhere.
 * @param {Client} client
 * @param {Destination} destination
 * @param {AbortSignal} signal
 * @returns {Promise<{snapshot: Snapshot, isCreator: boolean} | undefined>} nothing if it was not entered
 */
export async function enter(client, { way, match, invite }, signal) {
  const [own, summary] = await Promise.all([
    client.request("matches", { limit: MOST_OWN_MATCHES }, signal),
    // Where this is refused, entering says why.
    client.request("list", { match, invite }, signal).then(
      (list) => list.matches.at(0),
      () => {},
    ),
  ]);
  const role = own.matches.find((each) => each.match === (summary?.match ?? match))?.role;
  const isCreator = role === "creator";
  const rules = summary?.phase === "waiting" && summary.loadout_rules;
  try {
    if (way === "watch" || role === "seated" || role === "left" || !rules) {
      return { snapshot: await client.request(way, { match, invite }, signal), isCreator };
    }
    const snapshot = await openGarage({
      catalogue: await client.catalogue(),
      title: `Join: ${spaced(summary.mode)} on ${summary.map}`,
      action: "Join",
      rules,
      teams: summary.teams,
      loadout: savedLoadout(),
      signal,
      submit: (choice) => client.request("join", { match, invite, ...choice }, signal),
    });
    if (!snapshot && !signal.aborted) redirect();
    return snapshot && { snapshot, isCreator };
  } catch (error) {
    if (!(error instanceof Refused && error.code === "match_full" && summary?.spectators))
      throw error;
    toast("That match has no seat left, so you are watching it.");
    if (!signal.aborted) redirect({ way: "watch", match, invite });
    return undefined;
  }
}

/** @typedef {"step_out" | "leave" | "resign"} Exit */

/** @param {State} state */
export const holdsSeat = ({ phase, you, seats }) =>
  phase !== "finished" && you !== undefined && !seats[you.seat].resigned;

/** For a player who goes without saying how, as by Back. It keeps no one waiting in a fast match.
 * @param {State} state @param {boolean} isSlow @returns {Exit} */
export function usualExit(state, isSlow) {
  const isAlone = Object.values(state.seats).filter((seat) => seat.player).length === 1;
  return holdsSeat(state) && (isSlow || (isAlone && state.phase === "running"))
    ? "step_out"
    : "leave";
}

/** @param {State} state @param {AbortSignal} signal @returns {Promise<Exit | undefined>} nothing to stay */
export function askForExit({ phase }, signal) {
  const dialog = find("exit", HTMLDialogElement);
  part("exit-resign").hidden = phase !== "running";
  part("exit-leave-title").textContent =
    phase === "running" ? "Let the AI drive" : "Give up my seat";
  part("exit-leave-note").hidden = phase !== "running";
  dialog.returnValue = "";
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(/** @type {Exit | ""} */ (dialog.returnValue) || undefined);
  });
}
