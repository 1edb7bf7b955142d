/** @import { Seat, State } from "wreckon/protocol" */
/** @import { Destination } from "../address.js" */
/** @import { Client } from "../client/index.js" */
import { linkTo } from "../address.js";
import { Refused } from "../client/index.js";
import { input, make, part, say, singleClick, update } from "../dom.js";
import { openGarage } from "../lobby/garage.js";
import { toast } from "../toast.js";
import { teamName } from "../words.js";

/** @param {Client} client @param {State} state @param {Destination} destination @param {AbortSignal} signal */
export function showWaitingRoom(client, state, destination, signal) {
  part("waiting").hidden = state.phase !== "waiting";
  if (state.phase !== "waiting") return;
  const seats = Object.values(state.seats);
  const own = state.you && state.seats[state.you.seat];
  const hasTeams = new Set(seats.map(({ team }) => team)).size < seats.length;
  update(
    part("seats"),
    seats.map((seat) => rowOf(state, seat, seat === own, hasTeams)),
  );
  input("invitation").value = new URL(linkTo({ ...destination, way: "join" }), location.href).href;
  input("invitation").onfocus = () => input("invitation").select();

  const mayStart = state.starter === client.welcome.player;
  const starter =
    seats.find(({ player }) => player && player === state.starter)?.name ?? "Its host";
  const byItself = client.view.deadline === undefined ? "" : ", or when the clock runs out";
  const sooner = mayStart || !state.starter ? "" : ` ${starter} can start it sooner.`;
  say("start-note", `It starts when every seat is taken${byItself}.${sooner}`);
  part("start").hidden = !mayStart;
  part("start").onclick = singleClick(() => client.request("start").catch(toast));
  part("refit").hidden = !own;
  part("refit").onclick = () => own && refit(client, state, own, destination, signal).catch(toast);
}

/** @param {State} state @param {Seat} seat @param {boolean} isOwn @param {boolean} hasTeams */
function rowOf({ cars }, seat, isOwn, hasTeams) {
  const absence = seat.left ? "yet to come" : !seat.connected && "gone";
  const notes = [
    isOwn && "you",
    seat.player && cars[seat.cars[0]]?.chassis,
    hasTeams && teamName(seat.team ?? ""),
    seat.player && absence,
  ];
  return make(
    "li",
    { className: !seat.player ? "open" : absence ? "gone" : "" },
    make(
      "span",
      { className: "name" },
      seat.name ?? (seat.reserved ? "reserved seat" : "open seat"),
    ),
    make("small", {}, notes.filter(Boolean).join(" · ")),
  );
}

/** @param {Client} client @param {State} state @param {Seat} own @param {Destination} destination
 * @param {AbortSignal} signal */
async function refit(client, state, own, { match, invite }, signal) {
  const catalogue = await client.catalogue();
  const open = Object.values(state.seats).filter(
    (seat) => seat === own || (!seat.player && !own.reserved),
  );
  const { chassis, tyres, weapons } = state.cars[own.cars[0]];
  await openGarage({
    catalogue,
    title: "Your seat",
    action: "Change",
    rules: own.loadout_rules ?? { budget: state.rules.budget, locked: [], loadout: {} },
    loadout: { chassis, tyres, weapons },
    teams: [...new Set(open.flatMap(({ team }) => team ?? []))],
    team: own.team,
    signal,
    submit(choice) {
      if (client.state?.phase !== "waiting") throw new Refused("already_started", "");
      return client.request("join", { match, invite, ...choice }, signal);
    },
  });
}
