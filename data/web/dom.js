// Text reaches the page only as text nodes, so a name can never become markup.

/** @typedef {Node | string | false | undefined} Child The last two are left out. */

/** @param {Child[]} children */
const nodesOf = (children) =>
  children.flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> & {key?: string}} properties
 *   `key` tells `update` which element this is
 * @param {Child[]} children
 */
export function make(tag, { key, ...properties } = /** @type {any} */ ({}), ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (key !== undefined) element.dataset.key = key;
  element.append(...nodesOf(children));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Makes a parent's children like these, but keeps the elements that it has. Replacing them would
 * lose the focus, and any click that has begun.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, children) {
  /** @param {Node} node @param {number} index */
  const keyOf = (node, index) =>
    `${node.nodeName} ${(node instanceof HTMLElement && node.dataset.key) || `#${index}`}`;
  const old = new Map([...parent.childNodes].map((node, index) => [keyOf(node, index), node]));
  const nodes = nodesOf(children).map((node, index) => {
    const kept = old.get(keyOf(node, index));
    old.delete(keyOf(node, index));
    if (kept) copy(node, kept);
    return kept ?? node;
  });
  for (const node of old.values()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node)
      parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Node} from @param {Node} to */
function copy(from, to) {
  if (!(from instanceof HTMLElement && to instanceof HTMLElement)) {
    if (to.nodeValue !== from.nodeValue) to.nodeValue = from.nodeValue;
    return;
  }
  for (const name of new Set([...from.getAttributeNames(), ...to.getAttributeNames()])) {
    const value = from.getAttribute(name);
    if (value === to.getAttribute(name)) continue;
    // The content security policy forbids setting the attribute, but not this.
    if (name === "style") to.style.cssText = from.style.cssText;
    else if (value === null) to.removeAttribute(name);
    else to.setAttribute(name, value);
  }
  [to.onclick, to.onchange] = [from.onclick, from.onchange];
  update(to, [...from.childNodes]);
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

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);

/** Shows a part with this text, or hides it if there is none.
 * @param {string} id @param {string | false | undefined} text */
export function say(id, text) {
  const element = part(id);
  if (element.hidden !== !text) element.hidden = !text;
  if (element.textContent !== (text || "")) element.textContent = text || "";
}

/** Fills a menu, and keeps its choice if that is still on offer.
 * @param {HTMLSelectElement} menu @param {string[][]} choices each a value and its label */
export function offer(menu, choices, chosen = menu.value) {
  update(
    menu,
    choices.map(([value, text]) => make("option", { key: `=${value}`, value }, text)),
  );
  menu.selectedIndex = Math.max(
    0,
    choices.findIndex(([value]) => value === chosen),
  );
}

/** Ignores the second click of a double click, which would act on whatever the first brought up.
 * @param {() => unknown} act @returns {(event: MouseEvent) => void} */
export const singleClick = (act) => (event) => void (event.detail <= 1 && act());

/**
 * Listens to the keys that are meant for the game, and not for a text field or the browser.
 * @param {(event: KeyboardEvent) => boolean} handle says whether it took the key
 * @param {AbortSignal} [signal]
 */
export function onGameKey(handle, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.target instanceof Element ? event.target : document.body;
    if (target.closest("form, dialog, [readonly]")) return;
    // A control that was reached by Tab keeps its own keys. One that was clicked has no focus.
    const presses = event.key === " " || event.key === "Enter";
    if (presses && target.matches("a, button:not(#go), summary, [type=checkbox]")) return;
    if (handle(event)) event.preventDefault();
  };
  addEventListener("keydown", listener, { signal });
}
