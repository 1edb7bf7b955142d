/** @import { GameEvent, Id, Message, Orders, State, Track, Turn } from "wreckon/protocol" */
import { mergePatch } from "./merge-patch.js";

/** @typedef {{x: number, y: number, heading: number}} CarPose */

/**
 * Adds up a track's centimetres and milliradians.
 * @param {CarPose} start
 * @param {Track} track
 * @returns {CarPose[]} `start`, and the pose after each tenth of a second
 */
export function followTrack({ x, y, heading }, track) {
  const poses = [{ x, y, heading }];
  for (let i = 0; i < track.length; i += 3) {
    x += track[i] / 100;
    y += track[i + 1] / 100;
    heading += track[i + 2] / 1000;
    poses.push({ x, y, heading });
  }
  return poses;
}

/** A turn that has been played, with the state on each side of it. */
export class PlayedTurn {
  #push;

  /** @param {State} before @param {Turn} push */
  constructor(before, push) {
    this.#push = push;
    this.number = push.turn;
    this.before = before;
    /** @type {State} */
    this.after = mergePatch(before, push.patch);
    /** @type {GameEvent[]} */
    this.events = push.events;
  }

  /** @param {Id} car @returns {CarPose[] | undefined} nothing for a car that did not move */
  path(car) {
    const [track, start] = [this.#push.tracks[car], this.#push.starts?.[car]];
    if (!track) return undefined;
    return followTrack(
      start ? { x: start[0], y: start[1], heading: start[2] } : this.before.cars[car],
      track,
    );
  }

  /**
   * @param {Id} car
   * @param {number} t from 0 to 1
   * @returns {CarPose | undefined} nothing for a car that cannot be seen
   */
  pose(car, t) {
    const path = t < 1 && this.path(car);
    if (!path) return poseIn(this.after, car);
    const steps = Math.max(t, 0) * (path.length - 1);
    const [from, to, share] = [path[Math.floor(steps)], path[Math.floor(steps) + 1], steps % 1];
    const heading = from.heading + (to.heading - from.heading) * share;
    return {
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      heading: heading - 2 * Math.PI * Math.round(heading / (2 * Math.PI)),
    };
  }
}

/** A match as one viewer sees it. Give it every message, live or from a recording. */
export class MatchView {
  /** @type {State | undefined} Each change makes a new one, so an old one can be kept. */
  state;
  /** The turn that is open for orders. */
  turn = 0;
  /** @type {PlayedTurn | undefined} The latest since the snapshot. */
  played;
  /** @type {Orders[]} Those for the open turn that the snapshot had. */
  orders = [];
  /** @type {Id[]} The seats that the open turn waits for. */
  awaited = [];
  /** @type {number | undefined} The deadline, or a waiting match's start, by `performance.now()`. */
  deadline;

  /** @param {Message} message */
  apply(message) {
    if (message.type === "snapshot") {
      ({ state: this.state, turn: this.turn, orders: this.orders } = message);
      [this.played, this.awaited] = [undefined, message.awaited ?? []];
    } else if (!this.state) {
      return;
    } else if (message.type === "turn") {
      this.played = new PlayedTurn(this.state, message);
      [this.state, this.turn] = [this.played.after, message.turn + 1];
      [this.orders, this.awaited] = [[], []];
    } else if (message.type === "update") {
      this.state = mergePatch(this.state, message.patch);
    } else {
      if (message.type === "awaited" && message.turn === this.turn) this.awaited = message.seats;
      return;
    }
    const left = message.remaining_ms;
    this.deadline = left === null ? undefined : performance.now() + left;
  }

  /**
   * A car's pose at the time `t`, from 0 to 1, of the turn last played.
   * @param {Id} car
   * @param {number} t
   * @returns {CarPose | undefined} nothing for a car that cannot be seen
   */
  pose(car, t) {
    return this.played && t < 1 ? this.played.pose(car, t) : this.state && poseIn(this.state, car);
  }

  /** @returns {Id[]} the viewer's cars that the open turn began by waiting for */
  carsToOrder() {
    const { phase, you, cars, seats } = this.state ?? {};
    if (phase !== "running" || !you || seats?.[you.seat].resigned) return [];
    return you.cars.filter(
      (car) =>
        cars?.[car]?.status === "active" &&
        (!you.via[car] || you.routes[car]?.awaited) &&
        !this.orders.some((orders) => orders.car === car),
    );
  }
}

/** @param {State} state @param {Id} id */
function poseIn(state, id) {
  const car = state.cars[id];
  return car && { x: car.x, y: car.y, heading: car.heading };
}
