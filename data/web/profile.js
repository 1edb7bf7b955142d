// What the browser remembers of its player's choices.
/** @import { Loadout } from "wreckon/protocol" */
import { oneLine } from "./words.js";

const LONGEST_NAME = 64;

export const savedName = () => localStorage.getItem("name") || undefined;

/** Keeps a field's name, or shows what is wrong with it. @param {HTMLInputElement} field */
export function saveName(field) {
  const name = oneLine(field.value);
  const excess = [...name].length - LONGEST_NAME;
  field.setCustomValidity(
    excess > 0 ? `A name can have ${LONGEST_NAME} characters, and this has ${excess} more.` : "",
  );
  if (excess <= 0) localStorage.setItem("name", name);
  return field.reportValidity();
}

/** @returns {Loadout | undefined} */
export const savedLoadout = () =>
  JSON.parse(localStorage.getItem("loadout") ?? "null") ?? undefined;

/** @param {Loadout | undefined} loadout */
export function saveLoadout(loadout) {
  localStorage.setItem("loadout", JSON.stringify(loadout ?? null));
}
