// Shows the plan in hand on the controls panel.
/** @import { Contact, State } from "wreckon/protocol" */
/** @import { Plan } from "./plan.js" */
/** @import { Squad } from "./squad.js" */
import { button, input, make, part, update } from "../dom.js";
import { counted, kmh, listed, nameOf, percent, spaced } from "../words.js";
import { severityOf } from "./ghost.js";

/** @param {Squad} squad @param {boolean} isRouting @param {(plan: Plan, weapon: number) => void} onWeapon */
export function showControls(squad, isRouting, onWeapon) {
  const { plan, plans, view } = squad;
  const { state } = view;
  part("controls").hidden = !plan;
  if (!plan || !state) return;
  part("controls").ariaBusy = String(!plan.isPreviewed || !squad.isOnShow);
  part("controls").classList.toggle("routed", plan.route.length > 0);
  part("route").ariaPressed = String(isRouting);
  input("steer").valueAsNumber = -plan.draft.move.steer;
  input("throttle").valueAsNumber = plan.draft.move.throttle;
  input("steer").disabled = input("throttle").disabled = plan.isCruising;
  button("go").disabled = plan.isCruising ? plan.draft.takesOver : !squad.canGo;
  button("go").textContent = labelOfGo(plan);

  const contact = plan.isPreviewed && !plan.isCruising ? plan.contact : undefined;
  part("advice").className = severityOf(contact) ?? "";
  part("advice").textContent = [
    contact && warningOf(state, plan, contact),
    adviceOf(squad, plan, state, isRouting, Boolean(contact)),
  ]
    .filter(Boolean)
    .join(" ");

  const tabs = plans.map((each) =>
    make(
      "button",
      { key: each.car, ariaPressed: String(each === plan), onclick: () => squad.choose(each) },
      `${nameOf(state, each.car)}${each.draft.isCommitted || each.isCruising ? " ✓" : ""}`,
    ),
  );
  update(part("squad"), (state.you?.cars.length ?? 0) > 1 ? tabs : []);
  const weapons = state.cars[plan.car].weapons.map((_, index) =>
    weaponButton(state, plan, index, () => onWeapon(plan, index)),
  );
  update(part("weapons"), weapons);
}

/** @param {Plan} plan */
function labelOfGo({ isCruising, draft, delivery }) {
  if (isCruising) return "Take over";
  if (!draft.isCommitted) return "Go";
  return delivery === "current" ? "Sent" : "Sending";
}

/** @param {State} state @param {Plan} plan @param {Contact} contact */
function warningOf(state, plan, { kind, car = "", hazard = "", speed }) {
  const object = state.objects[hazard];
  switch (kind) {
    case "wall":
      return `Hits a wall at ${kmh(speed)} km/h.`;
    case "trail":
      return car === plan.car ? "Hits your own trail." : `Hits the trail of ${nameOf(state, car)}.`;
    case "wreck":
      return `Runs into a wreck at ${kmh(speed)} km/h.`;
    case "car":
      return `May ram ${nameOf(state, car)} at ${kmh(speed)} km/h.`;
    case "hazard":
      return `Runs over: ${spaced(object?.kind ?? "a hazard")}.`;
  }
}

/** @param {Squad} squad @param {Plan} plan @param {State} state @param {boolean} isRouting @param {boolean} isWarned */
function adviceOf({ view }, plan, state, isRouting, isWarned) {
  const points = counted(plan.route.length, "point");
  if (plan.isCruising && plan.draft.takesOver) return "The next turn will wait for you.";
  if (plan.isCruising)
    return `Driving the route: ${points} to go. It waits for you there, or if attacked.`;
  if (plan.draft.isCommitted) {
    const others = view.awaited
      .filter((seat) => seat !== state.you?.seat)
      .map((id) => state.seats[id]);
    const names = others.map((seat) => `${seat.name}${seat.connected ? "" : " (gone)"}`);
    return names.length > 0 ? `Waiting for ${listed(names, 3)}. Changes are still sent.` : "";
  }
  if (isWarned) return "";
  if (plan.draft.keepsRoute && plan.draft.points.length === 0)
    return "Attacked! Go drives on. Steer to take over.";
  if (plan.route.length > 0) return `A route of ${points}. Go drives it. Steer to drop it.`;
  return isRouting
    ? "Pick each point of the route, then Go."
    : "Drag the ghost to steer. Pick a ringed car to aim.";
}

/** @param {State} state @param {Plan} plan @param {number} index @param {() => void} onclick */
function weaponButton(state, plan, index, onclick) {
  const { weapon, mount } = state.cars[plan.car].weapons[index];
  const { ammo = 0, reload_turns = 0, health = 1 } = state.you?.weapons[plan.car][index] ?? {};
  const shots = plan.shots.filter((shot) => shot.weapon === index);
  const taken = shots.find((shot) => plan.takes(shot));
  let status = shots.length > 0 ? "ready" : plan.preview ? "no target" : "…";
  if (plan.isCruising && plan.delivery === "none") status = "AI fires";
  if (reload_turns > 0) status = `reloading ${reload_turns}`;
  if (ammo === 0) status = "empty";
  if (health === 0) status = "destroyed";
  if (taken)
    status = taken.target ? `${percent(taken.chance)} ${nameOf(state, taken.target)}` : "dropping";
  return make(
    "button",
    { disabled: shots.length === 0, ariaPressed: String(Boolean(taken)), onclick },
    make("b", {}, make("kbd", {}, String(index + 1)), ` ${spaced(weapon)}`),
    make("small", {}, `${mount} · ${ammo} left`),
    make("span", {}, status),
  );
}
