/** @import { Stage } from "../draw/stage.js" */
/** @import { Recording } from "./recording.js" */
import { Designer } from "../design/designer.js";
import { input, onGameKey, part, say, select } from "../dom.js";
import { clamp } from "../numbers.js";

/** Lets the last explosion play out. */
const RUN_ON_S = 2;

/** A recording, with pause, speed, steps and scrubbing. */
export class Replay {
  #playing = true;
  #open = new AbortController();
  #sceneries;

  /** @param {Recording} recording @param {Stage} stage */
  constructor({ timeline, catalogue, sceneries, flaw }, stage) {
    this.timeline = timeline;
    this.catalogue = catalogue;
    this.#sceneries = sceneries;
    const { signal } = this.#open;
    const designer = new Designer(stage, signal);
    const hasReasons = timeline.frames.some(({ decisions }) => Object.keys(decisions).length > 0);
    designer.withoutReasons = hasReasons
      ? undefined
      : "Record with --decisions to see drivers' reasons.";
    this.layers = [designer];

    say("map-error", flaw);
    input("scrubber").max = String(timeline.end);
    input("scrubber").oninput = () => this.#seek(input("scrubber").valueAsNumber);
    part("pause").onclick = () => this.#play(!this.#playing);
    part("step-back").onclick = () => this.#step(-1);
    part("step").onclick = () => this.#step(1);
    part("leave").onclick = () => (location.hash = "");
    onGameKey((event) => this.#press(event), signal);
    this.#seek(0);
    this.#play(true);
  }

  close() {
    this.#open.abort();
    say("map-error", false);
  }

  /** @param {string} version */
  sceneryFor(version) {
    return this.#sceneries.get(version);
  }

  /** @param {number} seconds */
  tick(seconds) {
    const { timeline } = this;
    if (!this.#playing) return;
    this.#seek(timeline.clock + seconds * Number(select("rate").value));
    if (timeline.clock >= timeline.end + RUN_ON_S) this.#play(false);
  }

  /** @param {KeyboardEvent} event */
  #press({ key }) {
    if (key === " ") this.#play(!this.#playing);
    else if (key === "ArrowLeft") this.#step(-1);
    else if (key === "ArrowRight") this.#step(1);
    else return false;
    return true;
  }

  /** @param {1 | -1} way */
  #step(way) {
    const clock = Math.min(this.timeline.clock, this.timeline.end);
    this.#play(false);
    this.#seek(way > 0 ? Math.floor(clock) + 1 : Math.ceil(clock) - 1);
  }

  /** @param {boolean} playing */
  #play(playing) {
    if (playing && this.timeline.clock >= this.timeline.end) this.#seek(0);
    this.#playing = playing;
    part("pause").textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} clock */
  #seek(clock) {
    this.timeline.clock = clamp(clock, 0, this.timeline.end + RUN_ON_S);
    input("scrubber").valueAsNumber = this.timeline.clock;
  }
}
