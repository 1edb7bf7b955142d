/** @import { Catalogue, Message } from "./types.js" */
import { find, input, isForGame, part } from "./dom.js";
import { Scenery } from "./scenery.js";
import { Timeline, clamp } from "./timeline.js";

const FORMAT = 1;
/** Lets the last explosion play out. */
const AFTERGLOW_S = 2;

/** A recording, with pause, speed and scrubbing. */
export class Replay {
  /** @type {Catalogue | undefined} */
  catalogue;
  /** @type {import("./stage.js").Layer[]} */
  layers = [];

  /** @type {Map<string, Scenery>} */
  #sceneries = new Map();
  #playing = true;
  #open = new AbortController();

  /** @param {string} text a message to a line */
  constructor(text) {
    const messages = messagesIn(text);
    if (messages[0]?.type !== "map")
      throw new Error("This is not a recording: it does not begin with a map.");
    if (messages[0].format > FORMAT) throw new Error("This recording is from a newer Wreckon.");
    const snapshot = messages.find((message) => message.type === "snapshot");
    this.catalogue = /** @type {any} */ (messages.find((message) => message.type === "catalogue"));
    if (!snapshot || !this.catalogue) throw new Error("This recording ends before its first turn.");

    this.timeline = new Timeline(snapshot);
    for (const message of messages) {
      if (message.type === "map")
        this.#sceneries.set(message.version, new Scenery(/** @type {any} */ (message)));
      if (message.type === "turn" || message.type === "update") this.timeline.apply(message);
    }
    this.#takeControls();
  }

  close() {
    this.#open.abort();
  }

  /** @param {string} version */
  sceneryFor(version) {
    return this.#sceneries.get(version);
  }

  /** @param {number} seconds */
  tick(seconds) {
    const { timeline } = this;
    if (!this.#playing) return;
    this.#seek(timeline.clock + seconds * Number(find("rate", HTMLSelectElement).value));
    if (timeline.clock >= timeline.end + AFTERGLOW_S) this.#play(false);
  }

  #takeControls() {
    input("scrubber").max = String(this.timeline.end);
    input("scrubber").oninput = () => this.#seek(input("scrubber").valueAsNumber);
    part("pause").onclick = () => this.#play(!this.#playing);
    addEventListener("keydown", (event) => this.#press(event), { signal: this.#open.signal });
    this.#play(true);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForGame(event)) return;
    if (event.key === " ") this.#play(!this.#playing);
    else if (event.key === "ArrowLeft") this.#seek(Math.ceil(this.timeline.clock) - 1);
    else if (event.key === "ArrowRight") this.#seek(Math.floor(this.timeline.clock) + 1);
    else return;
    event.preventDefault();
  }

  /** @param {boolean} playing */
  #play(playing) {
    if (playing && this.timeline.clock >= this.timeline.end) this.#seek(0);
    this.#playing = playing;
    part("pause").textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} clock */
  #seek(clock) {
    this.timeline.clock = clamp(clock, 0, this.timeline.end + AFTERGLOW_S);
    input("scrubber").valueAsNumber = this.timeline.clock;
  }
}

/** A last line that was cut short is dropped, so a recording still being written plays.
 * @param {string} text @returns {Message[]} */
function messagesIn(text) {
  const lines = text.split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [JSON.parse(line) ?? {}] : [];
    } catch {
      if (index === lines.length - 1) return [];
      throw new Error(`This is not a recording: line ${index + 1} is not JSON.`);
    }
  });
}
