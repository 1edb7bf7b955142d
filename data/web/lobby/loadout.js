// What a car costs and weighs, and what is wrong with it. The server has the last word.
/** @import { Catalogue, Chassis, Loadout, LoadoutRules, Mount, Mounting, Weapon } from "wreckon/protocol" */
import { sum } from "../numbers.js";
import { percent } from "../words.js";

/** @type {Mount[]} */
const MOUNTS = ["front", "left", "right", "rear", "roof"];

/** @typedef {{chassis: string, tyres: string, weapons: Required<Mounting>[]}} Build */

/** Fills in what a loadout leaves out, or names but the catalogue lacks.
 * @param {Catalogue} catalogue @param {Loadout} loadout @returns {Build} */
export function completed(catalogue, loadout) {
  const [chassis] = [
    loadout.chassis,
    catalogue.default_chassis,
    ...Object.keys(catalogue.chassis),
  ].flatMap((name) => (name && catalogue.chassis[name] ? [name] : []));
  const { stock_tyres = Object.keys(catalogue.tyres)[0], stock_weapons = [] } =
    catalogue.chassis[chassis];
  return {
    chassis,
    tyres: loadout.tyres && catalogue.tyres[loadout.tyres] ? loadout.tyres : stock_tyres,
    weapons: (loadout.weapons ?? stock_weapons)
      .filter(({ weapon }) => catalogue.weapons[weapon])
      .map(({ weapon, mount }) => ({
        weapon,
        mount: mount ?? catalogue.weapons[weapon].mounts[0],
      })),
  };
}

/** A loadout, with the seat's own parts where those are locked.
 * @param {Catalogue} catalogue @param {LoadoutRules} rules @param {Loadout} loadout */
export function withLocks(catalogue, rules, loadout) {
  const locked = Object.fromEntries(rules.locked.map((part) => [part, rules.loadout[part]]));
  return completed(catalogue, { ...loadout, ...locked });
}

/** @param {Catalogue} catalogue @param {Build} build */
export function totalsOf(catalogue, { chassis, tyres, weapons }) {
  const fitted = weapons.map(({ weapon }) => catalogue.weapons[weapon]);
  const parts = [catalogue.chassis[chassis], catalogue.tyres[tyres], ...fitted];
  return {
    price: sum(parts.map(({ price }) => price)),
    mass: sum(fitted.map(({ mass_kg }) => mass_kg)),
    payload: catalogue.chassis[chassis].payload_kg,
  };
}

/** @param {Catalogue} catalogue @param {LoadoutRules} rules @param {Build} build */
export function objectionTo(catalogue, rules, build) {
  const { price, mass, payload } = totalsOf(catalogue, build);
  if (price > rules.budget) return `This car costs ${price - rules.budget} more than the budget.`;
  if (mass > payload) return `These weapons are ${mass - payload} kg too heavy for this chassis.`;
  return undefined;
}

/** Each mount's weapons, and then one empty slot if it has room for another.
 * @param {Chassis} chassis @param {Build["weapons"]} weapons @returns {Build["weapons"]} */
export function slotsOf(chassis, weapons) {
  return MOUNTS.flatMap((mount) => {
    const fitted = weapons.filter((each) => each.mount === mount);
    const room = chassis.mounts ? (chassis.mounts[mount] ?? 0) : Infinity;
    return fitted.length < room ? [...fitted, { weapon: "", mount }] : fitted;
  });
}

/** @param {Weapon} weapon */
export function describeWeapon({ effects, range_m, ammo, mass_kg, reload_turns }) {
  const does = effects.map((each) => {
    if ("points" in each) return `${each.effect} ${each.points}`;
    return "share" in each ? `${each.effect} ${percent(each.share)}` : each.effect;
  });
  const reload = reload_turns ? [`reload ${reload_turns}`] : [];
  const reach = range_m ? `${range_m} m` : "dropped";
  return [...does, reach, `${ammo} shots`, ...reload, `${mass_kg} kg`].join(" · ");
}
