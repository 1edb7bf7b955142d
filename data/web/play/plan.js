/** @import { Contact, Move, MovePreview, Orders, Point, Shot, State, Wait } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
import { distance } from "../numbers.js";
import { Reach } from "./reach.js";

const MOST_POINTS = 64;
/** The server rounds a route's points to centimetres. */
const SAME_POINT_M = 0.05;
const COASTING = { steer: 0, throttle: 0 };

/**
 * What the player has chosen for one car. It is plain data, so that it outlives a reload.
 * @typedef {object} Draft
 * @property {Required<Move>} move
 * @property {Shot[]} fire
 * @property {Point[]} points of a route, which the server does not have yet
 * @property {boolean} keepsRoute those go after the server's own, and not in their place
 * @property {boolean} takesOver the route is to wait for the player from the next turn on
 * @property {boolean} isCommitted the player has said Go
 */

/**
 * One car's orders for the open turn. It keeps its preview in step with the draft. After Go, and on
 * a route, it keeps the server's orders in step too.
 */
export class Plan {
  /** @type {MovePreview | undefined} */
  preview;
  /** @type {Reach | undefined} */
  reach;

  /** @type {string | undefined} The course that `preview` is of. */
  #previewed;
  /** @type {string | undefined} The orders that the server has. */
  #accepted;
  #isBusy = false;
  #hasAskedForReach = false;
  #turn;

  /**
   * @param {string} car
   * @param {Draft} draft
   * @param {{client: Client, state: State, number: number, signal: AbortSignal, accepted?: Orders,
   *   onChange(): void, onRefusal(error: unknown): void}} turn
   */
  constructor(car, draft, turn) {
    this.car = car;
    this.draft = draft;
    this.#turn = turn;
    this.#accepted = turn.accepted && keyOf(turn.accepted);
    this.keptPoints = turn.state.you?.via[car] ?? [];
    /** The server drives it, and turns do not wait for it. */
    this.isCruising = this.keptPoints.length > 0 && !turn.state.you?.routes[car]?.awaited;
  }

  /** All the points that the car is to pass. */
  get route() {
    return [...(this.draft.keepsRoute ? this.keptPoints : []), ...this.draft.points];
  }

  /** Every shot that the car could take. The move changes only their chances. */
  get shots() {
    return this.preview?.shots ?? [];
  }

  /** @returns {Orders} with those of the chosen shots that can be taken */
  get orders() {
    const fire = this.shots.filter((shot) => this.takes(shot));
    return { ...this.#course, fire: fire.map(({ weapon, target }) => ({ weapon, target })) };
  }

  get isPreviewed() {
    return this.#previewed === keyOf(this.#course);
  }

  /** Whether the server has orders for this car, and whether they are the ones on show. */
  get delivery() {
    if (this.#accepted === undefined) return "none";
    return this.#accepted === keyOf(this.orders) ? "current" : "outdated";
  }

  /** @returns {Contact | undefined} the worst thing that the move runs into */
  get contact() {
    return this.preview?.contacts.at(-1);
  }

  /** @returns {Omit<Orders, "fire">} */
  get #course() {
    const { car, draft } = this;
    if (this.route.length === 0) return { car, move: draft.move };
    /** @type {Wait[]} */
    const wait = draft.takesOver ? ["always"] : ["arrival", "attack"];
    if (draft.points.length === 0) return { car, wait };
    return { car, via: draft.points, append: draft.keepsRoute, wait };
  }

  /** On a route with nothing to say, it is left to the server's gunner. */
  get #isDue() {
    const { isCommitted, points, takesOver } = this.draft;
    const hasNews = points.length > 0 || takesOver || this.orders.fire.length > 0;
    return isCommitted || (this.isCruising && (hasNews || this.delivery !== "none"));
  }

  /** @param {Shot} shot */
  takes({ weapon, target }) {
    return this.draft.fire.some((shot) => shot.weapon === weapon && shot.target === target);
  }

  /** Ends any route. A cruising car cannot be steered until a turn waits for it. @param {Required<Move>} move */
  drive(move) {
    this.#edit(this.isCruising ? { takesOver: true } : { move, points: [], keepsRoute: false });
  }

  /** @param {Point} point */
  addPoint(point) {
    if (this.route.length < MOST_POINTS)
      this.#edit({ points: [...this.draft.points, point], takesOver: false });
    else this.#turn.onRefusal(`A route can have ${MOST_POINTS} points.`);
  }

  /** @param {number} weapon @param {Shot | undefined} shot nothing holds fire */
  aim(weapon, shot) {
    const others = this.draft.fire.filter((each) => each.weapon !== weapon);
    this.#edit({ fire: shot ? [...others, { weapon, target: shot.target }] : others });
  }

  commit() {
    this.#edit({ isCommitted: true });
  }

  /** Asks where the car can reach, once. */
  async fetchReach() {
    if (this.#hasAskedForReach || this.isCruising) return;
    this.#hasAskedForReach = true;
    const { client, signal } = this.#turn;
    // It fails only when the turn has gone, and then this plan goes too.
    const reply = await client
      .request("preview", { car: this.car, moves: Reach.MOVES }, signal)
      .catch(() => {});
    if (reply?.type === "previews") this.reach = new Reach(reply.previews);
  }

  /** Makes one request at a time, each about the draft as it then is. */
  async sync() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    const { signal, onChange, onRefusal } = this.#turn;
    try {
      while (!signal.aborted && (this.#owesOrders || !this.isPreviewed)) {
        await (this.#owesOrders ? this.#send() : this.#fetchPreview());
        if (!signal.aborted) onChange();
      }
    } catch (error) {
      if (signal.aborted) return;
      this.draft = { ...this.draft, points: [], isCommitted: false };
      onRefusal(error);
      onChange();
    } finally {
      this.#isBusy = false;
    }
  }

  /** The first preview says which shots can be taken, so orders wait for it. */
  get #owesOrders() {
    return this.preview !== undefined && this.#isDue && this.delivery !== "current";
  }

  async #send() {
    const [{ client, number, signal }, { orders }] = [this.#turn, this];
    await client.request("orders", { turn: number, ...orders }, signal);
    this.#accepted = keyOf(orders);
  }

  async #fetchPreview() {
    const [{ client, signal }, course] = [this.#turn, this.#course];
    const preview = /** @type {MovePreview} */ (await client.request("preview", course, signal));
    [this.preview, this.#previewed] = [preview, keyOf(course)];
  }

  /** @param {Partial<Draft>} changes */
  #edit(changes) {
    this.draft = { ...this.draft, ...changes };
    this.#turn.onChange();
    void this.sync();
  }
}

/** Equal for orders that mean the same. @param {Omit<Orders, "fire"> & {fire?: Shot[]}} orders */
function keyOf({ move, via = [], append = false, wait = [], fire = [] }) {
  const shots = fire.map(({ weapon, target }) => [weapon, target]);
  return JSON.stringify([move?.steer, move?.throttle, via, append, [...wait].sort(), shots]);
}

/** @param {Orders} orders that the server has accepted @returns {Draft} */
export function draftOf({ move, via = [], append = false, wait = [], fire }) {
  return {
    move: { ...COASTING, ...move },
    fire,
    points: via,
    keepsRoute: !move && (append || via.length === 0),
    takesOver: wait.includes("always"),
    isCommitted: true,
  };
}

/**
 * A new turn starts from the last one's controls and targets. Points, drops and a wish to take over
 * stay only if they did not reach the server.
 * @param {State} state @param {string} car @param {Draft | undefined} last @param {boolean} hasArrived
 * @returns {Draft}
 */
export function nextDraft({ you }, car, last, hasArrived) {
  const kept = you?.via[car] ?? [];
  const route = you?.routes[car];
  const wasRouted = last && (last.keepsRoute || last.points.length > 0);
  /** @param {Point} point */
  const isNew = (point) => kept.every((other) => distance(point, other) > SAME_POINT_M);
  return {
    move: last && !wasRouted ? last.move : COASTING,
    fire: last?.fire.filter((shot) => shot.target || !hasArrived) ?? [],
    points: last && !hasArrived ? last.points.filter(isNew) : [],
    keepsRoute:
      kept.length > 0 && !(route?.awaited && (last?.takesOver || route.wait.includes("always"))),
    takesOver: Boolean(last?.takesOver) && kept.length > 0 && !route?.awaited,
    isCommitted: false,
  };
}
