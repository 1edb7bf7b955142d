/** @import { Decision, GameEvent, Message, Placing, Pose, State } from "./types.js" */
import { mergePatch } from "./client/merge-patch.js";

export const SLICES = 10;

/** @param {number} a @param {number} b @param {number} t */
export const lerp = (a, b, t) => a + (b - a) * t;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {Placing} placing @returns {Pose} */
export const poseOf = ([x, y, heading]) => ({ x, y, heading });

/**
 * Adds up a track's centimetres and milliradians.
 * @param {Pose} start
 * @param {number[]} track
 * @returns {Pose[]} `start`, and the pose after each slice
 */
export function followTrack(start, track) {
  let { x, y, heading } = start;
  const poses = [{ x, y, heading }];
  for (let i = 0; i < track.length; i += 3) {
    x += track[i] / 100;
    y += track[i + 1] / 100;
    heading += track[i + 2] / 1000;
    poses.push({ x, y, heading });
  }
  return poses;
}

/** One turn, which plays for a second from `startsAt` on the timeline's clock. */
export class Frame {
  /** @type {Record<string, Decision>} */
  decisions = {};
  #tracks;
  #starts;

  /** @param {State} before @param {Message} turn @param {number} startsAt */
  constructor(before, turn, startsAt) {
    /** @type {number} */
    this.turn = turn.turn;
    this.startsAt = startsAt;
    this.before = before;
    /** @type {State} */
    this.after = mergePatch(before, turn.patch);
    /** @type {GameEvent[]} */
    this.events = turn.events ?? [];
    this.#tracks = /** @type {Record<string, number[]>} */ (turn.tracks ?? {});
    this.#starts = /** @type {Record<string, Placing>} */ (turn.starts ?? {});
  }

  /** @param {string} id @returns {Pose[] | undefined} nothing for a car that did not move */
  pathOf(id) {
    if (!this.#tracks[id]) return undefined;
    const start = this.#starts[id] ? poseOf(this.#starts[id]) : this.before.cars[id];
    return followTrack(start, this.#tracks[id]);
  }

  /** @param {string} id a car of `after` @param {number} t @returns {Pose} */
  poseAt(id, t) {
    const path = t < 1 && this.pathOf(id);
    if (!path) return this.after.cars[id];
    const slice = Math.floor(t * SLICES);
    const [from, to, share] = [path[slice], path[slice + 1], t * SLICES - slice];
    return {
      x: lerp(from.x, to.x, share),
      y: lerp(from.y, to.y, share),
      heading: lerp(from.heading, to.heading, share),
    };
  }
}

/** Turns laid out in time. Everything drawn is a function of it and its clock, so it can scrub. */
export class Timeline {
  clock = 0;

  /** @param {Message} snapshot */
  constructor(snapshot) {
    this.frames = [new Frame(snapshot.state, { type: "", turn: snapshot.turn - 1, patch: {} }, -1)];
  }

  get last() {
    return this.frames[this.frames.length - 1];
  }

  /** When the last turn's motion ends. */
  get end() {
    return this.last.startsAt + 1;
  }

  /** @param {Message} push a turn or an update */
  apply(push) {
    if (push.type === "update") this.last.after = mergePatch(this.last.after, push.patch);
    else this.frames.push(new Frame(this.last.after, push, Math.max(this.clock, this.end)));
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
    const t = clamp(this.clock - frame.startsAt, 0, 1);
    return { frame, t, state: t < 1 ? frame.before : frame.after };
  }
}
