// Text reaches the page only as text nodes, so a name can never become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} "${id}"`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/** @param {string} name such as "light_gun" */
export const spaced = (name) => name.replaceAll("_", " ");

const TOAST_MS = 6000;

/** @param {unknown} news a string or an error */
export function toast(news) {
  const text = news instanceof Error ? news.message : String(news);
  if (part("toasts").lastChild?.textContent === text) return;
  const note = make("p", {}, text);
  part("toasts").append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Whether a key press is meant for the game, and not for a text field or the browser.
 * @param {KeyboardEvent} event
 */
export function isForGame(event) {
  const typing = event.target instanceof Element && event.target.closest("form, dialog, select");
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}
