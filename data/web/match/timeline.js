/** @import { Decision, Message, Snapshot, State, Turn } from "wreckon/protocol" */
/** @import { CarPose } from "../client/index.js" */
import { PlayedTurn, mergePatch } from "../client/index.js";
import { clamp } from "../numbers.js";

/** One turn, which plays for a second from `startsAt` on the timeline's clock. */
export class Frame extends PlayedTurn {
  /** @param {State} before @param {Turn} turn @param {number} startsAt @param {Record<string, Decision>} decisions */
  constructor(before, turn, startsAt, decisions = {}) {
    super(before, turn);
    this.startsAt = startsAt;
    this.decisions = decisions;
  }

  /** @param {string} id a car of `after` @param {number} t */
  poseAt(id, t) {
    return /** @type {CarPose} */ (this.pose(id, t));
  }
}

/** Turns laid out in time. Everything drawn is a function of it and its clock, so it can scrub. */
export class Timeline {
  clock = 0;
  /** @type {Record<string, Decision>} Those that lead to the next turn. */
  #decisions = {};
  #state;

  /** @param {Pick<Snapshot, "state" | "turn">} snapshot */
  constructor({ state, turn }) {
    /** @type {Turn} */
    const still = {
      type: "turn",
      turn: turn - 1,
      remaining_ms: null,
      tracks: {},
      events: [],
      patch: {},
    };
    this.frames = [new Frame(state, still, -1)];
    this.#state = state;
  }

  get last() {
    return this.frames[this.frames.length - 1];
  }

  /** When the last turn's motion ends. */
  get end() {
    return this.last.startsAt + 1;
  }

  /** @param {Message} message */
  apply(message) {
    if (message.type === "decisions") this.#decisions = message.drivers;
    if (message.type === "snapshot") this.#state = message.state;
    if (message.type === "update")
      this.#state = this.last.after = mergePatch(this.#state, message.patch);
    if (message.type !== "turn") return;
    this.frames.push(
      new Frame(this.#state, message, Math.max(this.clock, this.end), this.#decisions),
    );
    [this.#state, this.#decisions] = [this.last.after, {}];
  }

  /**
   * @param {number} count
   * @returns {Frame[]} the frame on show, last, and those just before it
   */
  upToNow(count) {
    let index = this.frames.length - 1;
    while (index > 0 && this.frames[index].startsAt >= this.clock) index--;
    return this.frames.slice(Math.max(0, index + 1 - count), index + 1);
  }

  /** The frame on show, how far it has played, and the last state that it has reached. */
  now() {
    const [frame] = this.upToNow(1);
    const t = this.clock >= frame.startsAt + 1 ? 1 : clamp(this.clock - frame.startsAt, 0, 1);
    return { frame, t, state: t < 1 ? frame.before : frame.after };
  }
}
