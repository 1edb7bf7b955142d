/** @import { Connection } from "./connection.js" */
/** @import { Move, Orders, Point, Preview, Shot } from "./types.js" */
import { Reach } from "./reach.js";

/** Keeps a drag well inside the server's limit on requests. */
const PREVIEW_GAP_MS = 70;

/** One car's orders for the open turn, while the player is making them. */
export class Plan {
  /** @type {Preview | undefined} */
  preview;
  /** @type {Reach | undefined} */
  reach;
  /** Whether the server has these very orders. */
  sent = false;

  #connection;
  #onChange;
  #previewing = false;
  #outdated = false;
  #surveyed = false;

  /** @param {Connection} connection @param {Orders} orders @param {() => void} onChange */
  constructor(connection, { car, move, via, fire }, onChange) {
    this.#connection = connection;
    this.#onChange = onChange;
    this.car = car;
    this.move = move ?? { steer: 0, throttle: 0 };
    this.via = via ?? [];
    this.fire = fire;
  }

  /** Only those of the chosen shots that the preview allows. @returns {Orders} */
  get orders() {
    const fire = this.shots.filter((shot) => this.takes(shot));
    return { ...this.#course, fire: fire.map(({ weapon, target }) => ({ weapon, target })) };
  }

  /** Every shot that the car could take. */
  get shots() {
    return this.preview?.shots ?? [];
  }

  get #course() {
    return this.via.length > 0
      ? { car: this.car, via: this.via }
      : { car: this.car, move: this.move };
  }

  /** @param {Shot} shot */
  takes({ weapon, target }) {
    return this.fire.some((shot) => shot.weapon === weapon && shot.target === target);
  }

  /** @param {Move} move */
  drive(move) {
    this.move = move;
    this.route([]);
  }

  /** @param {Point[]} via */
  route(via) {
    this.via = via;
    this.#changed();
    void this.#refreshPreview();
  }

  /** @param {number} weapon @param {Shot | undefined} shot nothing holds fire */
  aim(weapon, shot) {
    this.fire = [...this.fire.filter((each) => each.weapon !== weapon), ...(shot ? [shot] : [])];
    this.#changed();
  }

  /** Asks for the preview and the reach, once. */
  async survey() {
    if (this.#surveyed) return;
    this.#surveyed = true;
    void this.#refreshPreview();
    /** @param {Move} move @returns {Promise<Point>} */
    const endOf = async (move) => {
      const { end } = await this.#connection.request({ type: "preview", car: this.car, move });
      return [end[0], end[1]];
    };
    // It fails only when the turn or the connection has gone, and then this plan goes too.
    this.reach = await Reach.survey(endOf).catch(() => undefined);
  }

  #changed() {
    this.sent = false;
    this.#onChange();
  }

  async #refreshPreview() {
    this.#outdated = true;
    if (this.#previewing) return;
    this.#previewing = true;
    while (this.#outdated) {
      this.#outdated = false;
      const reply = await this.#connection
        .request({ type: "preview", ...this.#course })
        .catch(() => {});
      if (reply) this.preview = { track: reply.track, end: reply.end, shots: reply.shots };
      this.#onChange();
      await new Promise((wake) => setTimeout(wake, PREVIEW_GAP_MS));
    }
    this.#previewing = false;
  }
}
