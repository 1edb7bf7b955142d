/** @import { State } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
import { button, onGameKey, part, singleClick } from "../dom.js";
import { toast } from "../toast.js";

/** Pause, step and run again, for the creator of a match that has no players. */
export class Stepper {
  isCreator = false;
  #client;

  /** @param {Client} client @param {AbortSignal} signal @param {() => void} runAgain */
  constructor(client, signal, runAgain) {
    this.#client = client;
    part("hold").onclick = () => this.#toggle();
    part("advance").onclick = () => this.#ask("step");
    part("again").onclick = singleClick(runAgain);
    onGameKey(({ key, repeat }) => {
      if (
        part("stepper").hidden ||
        button("hold").disabled ||
        (key !== " " && key !== "ArrowRight")
      )
        return false;
      if (!repeat && key === " ") this.#toggle();
      else if (!repeat) this.#ask("step");
      return true;
    }, signal);
    signal.addEventListener("abort", () => (part("stepper").hidden = true));
  }

  /** @param {State} state */
  show({ seats, paused, phase }) {
    part("stepper").hidden = !this.isCreator || Object.keys(seats).length > 0;
    part("hold").textContent = paused ? "Play" : "Pause";
    button("hold").disabled = button("advance").disabled = phase !== "running";
  }

  #toggle() {
    this.#ask(this.#client.state?.paused ? "resume" : "pause");
  }

  /** @param {"pause" | "resume" | "step"} type */
  #ask(type) {
    this.#client.request(type).catch(toast);
  }
}
