/** @import { Chat as Line, State } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
import { find, input, make, onGameKey, part, select } from "../dom.js";
import { toast } from "../toast.js";
import { oneLine } from "../words.js";

const KEPT_LINES = 100;
const LONGEST_LINE = 256;

/** @param {Line} line */
const keyOf = ({ player, to, text }) => JSON.stringify([player, to, text]);

export class Chat {
  #unread = 0;
  /** @type {string[]} The keys of the lines on show. */
  #shown = [];
  #client;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    part("chat-lines").replaceChildren();
    part("talk").onclick = () => this.#open(part("chat").hidden);
    onGameKey(({ key }) => {
      const opens = key === "t" && !part("talk").hidden;
      if (opens) this.#open(true);
      return opens;
    }, signal);
    input("chat-text").onkeydown = ({ key }) =>
      void (key === "Escape" && input("chat-text").blur());
    input("chat-text").oninput = () => input("chat-text").setCustomValidity("");
    find("chat", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      void this.#send();
    };
    signal.addEventListener("abort", () => {
      this.#open(false);
      part("talk").hidden = true;
    });
  }

  /** @param {State} state */
  show({ seats, cars, you }) {
    /** @param {string[]} ids */
    const teamOf = (ids) => cars[ids[0]]?.team;
    const hasAlly = Object.entries(seats).some(
      ([id, seat]) => you && id !== you.seat && teamOf(seat.cars) === teamOf(you.cars),
    );
    part("talk").hidden = Object.keys(seats).length === 0;
    select("chat-to").hidden = !hasAlly;
    input("chat-text").placeholder = you ? "Say something" : "Say to the spectators";
  }

  /** The server gives all the lines that it has kept, and some may be on show already.
   * @param {Line[]} kept */
  catchUp(kept) {
    const unmatched = [...this.#shown];
    for (const line of kept) {
      const index = unmatched.indexOf(keyOf(line));
      if (index < 0) this.hear(line);
      else unmatched.splice(index, 1);
    }
  }

  /** @param {Line} line */
  hear(line) {
    const { name, to, text, player } = line;
    this.#shown = [...this.#shown, keyOf(line)].slice(-KEPT_LINES);
    const lines = part("chat-lines");
    lines.append(
      make(
        "li",
        {},
        make("b", {}, make("bdi", {}, name), to === "all" ? ": " : ` (${to}): `),
        make("bdi", {}, text),
      ),
    );
    if (lines.children.length > KEPT_LINES) lines.firstElementChild?.remove();
    if (part("chat").hidden && player !== this.#client.welcome.player) {
      this.#unread++;
      toast(`${name}: ${text}`);
    }
    this.#showLatest();
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    part("chat").hidden = !isOpen;
    part("talk").ariaPressed = String(isOpen);
    this.#unread = 0;
    this.#showLatest();
    if (isOpen) input("chat-text").focus();
  }

  #showLatest() {
    part("unread").textContent = this.#unread > 0 ? String(this.#unread) : "";
    part("chat-lines").scrollTop = part("chat-lines").scrollHeight;
  }

  async #send() {
    const field = input("chat-text");
    const text = oneLine(field.value);
    if ([...text].length > LONGEST_LINE)
      field.setCustomValidity(`A line can have ${LONGEST_LINE} characters.`);
    if (!field.reportValidity()) return;
    field.value = "";
    if (!text) return field.blur();
    const to = !select("chat-to").hidden && select("chat-to").value === "team" ? "team" : "all";
    try {
      await this.#client.request("chat", { text, to });
    } catch (error) {
      field.value ||= text;
      toast(error);
    }
  }
}
