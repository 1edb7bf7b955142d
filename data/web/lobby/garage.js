// The dialog in which a player picks a name, a team and a car.
/** @import { Catalogue, Loadout, LoadoutRules } from "wreckon/protocol" */
/** @import { Build } from "./loadout.js" */
import { button, find, input, make, offer, part, say, select, update } from "../dom.js";
import { sum } from "../numbers.js";
import { saveName, savedName } from "../profile.js";
import { explain, kmh, spaced, teamName } from "../words.js";
import { completed, describeWeapon, objectionTo, slotsOf, totalsOf, withLocks } from "./loadout.js";

/**
 * @typedef {{name?: string, team?: string, loadout: Loadout}} Choice
 * @typedef {object} Visit
 * @property {Catalogue} catalogue
 * @property {LoadoutRules} rules
 * @property {string} title
 * @property {string} action the label of the button that submits
 * @property {Loadout} [loadout] to start from, if the rules allow it
 * @property {string[]} [teams] to choose from
 * @property {string} [team]
 * @property {AbortSignal} signal closes the dialog
 */

/**
 * What `submit` throws is shown, and the dialog stays open.
 * @template T
 * @param {Visit & {submit: (choice: Choice) => T | Promise<T>}} visit
 * @returns {Promise<T | undefined>} what `submit` gave, unless the player cancelled
 */
export function openGarage(visit) {
  const { catalogue, rules, teams = [], signal } = visit;
  signal.throwIfAborted();
  const dialog = find("garage", HTMLDialogElement);
  const wished = withLocks(catalogue, rules, visit.loadout ?? rules.loadout);
  let build = objectionTo(catalogue, rules, wished) ? completed(catalogue, rules.loadout) : wished;
  /** @param {Loadout} loadout */
  const change = (loadout) =>
    showBuild(visit, (build = withLocks(catalogue, rules, loadout)), change);

  part("garage-title").textContent = visit.title;
  part("garage-submit").textContent = visit.action;
  input("garage-name").value = savedName() ?? "";
  input("garage-name").oninput = () => input("garage-name").setCustomValidity("");
  part("garage-teams").hidden = teams.length < 2;
  const teamChoices = teams.map((team) => [team, teamName(team)]);
  offer(select("garage-team"), [["", "any"], ...teamChoices], visit.team ?? "");
  change(build);
  dialog.showModal();

  return new Promise((resolve) => {
    /** @param {T} [outcome] */
    const close = (outcome) => (resolve(outcome), dialog.close());
    signal.addEventListener("abort", () => close());
    dialog.oncancel = part("garage-cancel").onclick = () => close();
    find("garage-form", HTMLFormElement).onsubmit = async (event) => {
      event.preventDefault();
      if (!saveName(input("garage-name"))) return;
      button("garage-submit").disabled = true;
      try {
        const team = select("garage-team").value || undefined;
        close(await visit.submit({ name: savedName(), team, loadout: build }));
      } catch (error) {
        say("garage-problem", explain(error));
        button("garage-submit").disabled = false;
      }
    };
  });
}

/** @param {Visit} visit @param {Build} build @param {(loadout: Loadout) => void} change */
function showBuild({ catalogue, rules }, build, change) {
  /** @param {"chassis" | "tyres"} kind @param {string} name @param {string} facts @param {Loadout} result */
  const card = (kind, name, facts, result) =>
    make(
      "button",
      {
        key: name,
        type: "button",
        ariaPressed: String(build[kind] === name),
        disabled: rules.locked.includes(kind),
        onclick: () => build[kind] === name || change(result),
      },
      make(
        "b",
        {},
        spaced(name),
        make("span", { className: "price" }, String(catalogue[kind][name].price)),
      ),
      make("small", {}, facts),
    );
  const chassis = Object.entries(catalogue.chassis).map(
    ([name, { top_speed, armour, mass_kg }]) => {
      const facts = `${kmh(top_speed)} km/h · armour ${sum(Object.values(armour))} · ${mass_kg} kg`;
      return card("chassis", name, facts, { chassis: name });
    },
  );
  const tyres = Object.entries(catalogue.tyres).map(([name, { tarmac, dirt }]) =>
    card("tyres", name, `grip ${tarmac.grip} on tarmac, ${dirt.grip} on dirt`, {
      ...build,
      tyres: name,
    }),
  );
  update(part("garage-chassis"), chassis);
  update(part("garage-tyres"), tyres);
  showMounts(catalogue, rules, build, change);

  const { price, mass, payload } = totalsOf(catalogue, build);
  const objection = objectionTo(catalogue, rules, build);
  const locks = rules.locked.length > 0 ? ` · this match fixes the ${rules.locked.join(", ")}` : "";
  say(
    "garage-totals",
    `Price ${price} of ${rules.budget} · weapons ${mass} of ${payload} kg${locks}`,
  );
  say("garage-problem", objection);
  button("garage-submit").disabled = Boolean(objection);
}

/** @param {Catalogue} catalogue @param {LoadoutRules} rules @param {Build} build
 * @param {(loadout: Loadout) => void} change */
function showMounts(catalogue, rules, build, change) {
  const isLocked = rules.locked.includes("weapons");
  const slots = isLocked ? build.weapons : slotsOf(catalogue.chassis[build.chassis], build.weapons);
  const rows = slots.map((slot, index) => {
    const options = Object.entries(catalogue.weapons)
      .filter(([name, { mounts }]) => mounts.includes(slot.mount) || name === slot.weapon)
      .map(([name, { price }]) => new Option(`${spaced(name)} · ${price}`, name));
    /** @param {Event} event */
    const onchange = ({ target }) => {
      const weapon = /** @type {HTMLSelectElement} */ (target).value;
      const weapons = slots.map((each) => (each === slot ? { ...slot, weapon } : each));
      change({ ...build, weapons: weapons.filter((each) => each.weapon) });
    };
    const place = index - slots.findIndex(({ mount }) => mount === slot.mount);
    return make(
      "label",
      { key: `${slot.mount} ${place}` },
      make("span", {}, slot.mount),
      make("select", { disabled: isLocked, onchange }, new Option("empty", ""), ...options),
      make("small", {}, slot.weapon && describeWeapon(catalogue.weapons[slot.weapon])),
    );
  });
  update(part("garage-mounts"), rows);
  part("garage-mounts")
    .querySelectorAll("select")
    .forEach((menu, index) => (menu.value = slots[index].weapon));
}
