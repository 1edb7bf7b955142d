import { make, part } from "./dom.js";
import { explain } from "./words.js";

const TOAST_MS = 6000;
const MOST_TOASTS = 3;

/** @param {unknown} news a string, or an error */
export function toast(news) {
  // A request that its screen has withdrawn is no news.
  if (news instanceof Error && news.name === "AbortError") return;
  const text = explain(news);
  const earlier = [...part("toasts").children];
  for (const [index, note] of earlier.entries()) {
    if (note.textContent === text || index <= earlier.length - MOST_TOASTS) note.remove();
  }
  const note = make("p", { className: news instanceof Error ? "trouble" : "" }, text);
  part("toasts").append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
