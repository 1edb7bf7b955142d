/** @import * as protocol from "wreckon/protocol" */
import { Refused } from "./connection.js";
import { Link } from "./link.js";
import { MatchView } from "./view.js";

const PATIENCE_MS = 60_000;

/**
 * @template {keyof protocol.Replies} Type
 * @typedef {Omit<Extract<protocol.Request, {type: Type}>, "type" | "id">} Members
 */

/**
 * @typedef {object} ClientOptions
 * @property {string} [name]
 * @property {string} [token] to come back as the same player
 * @property {string} [key] where the server asks for one
 * @property {import("./connection.js").Tls} [tls] for `HOST:PORT` addresses
 * @property {number} [patienceMs] how long a call rides out trouble; 60 s by default
 * @property {(message: protocol.Message) => void} [onMessage] called once `state` has followed it
 * @property {(status: import("./link.js").Status) => void} [onStatus] also called when `match` is left or lost
 */

/** A player on a server or a fleet, whose `state` follows the match that they are in. */
export class Client {
  /** The match that was last entered. */
  view = new MatchView();

  /** @type {(() => void)[]} */
  #sleepers = [];
  /** @type {protocol.GameMap | undefined} */
  #map;
  #link;
  #hasLeft = false;

  /**
   * @param {string | string[]} [addresses] `ws://…` or `wss://…`, or in Node `HOST:PORT`
   * @param {ClientOptions} [options]
   */
  static async connect(addresses = "127.0.0.1:7777", options = {}) {
    const client = new Client([addresses].flat(), options);
    await client.#link.recover();
    if (client.failure) throw client.failure;
    return client;
  }

  /** @private @param {string[]} addresses @param {ClientOptions} options */
  constructor(addresses, { name, token, key, tls, patienceMs = PATIENCE_MS, onMessage, onStatus }) {
    this.#link = new Link(addresses, {
      hello: { protocol: 1, name, token, key, pushes: onMessage && ["chat", "awaited"] },
      tls,
      patienceMs,
      onMessage: (message) => {
        this.view.apply(message);
        if (message.type === "snapshot") this.#hasLeft = false;
        this.#wake();
        onMessage?.(message);
      },
      onChange: () => {
        this.#wake();
        onStatus?.(this.status);
      },
    });
  }

  /** What the server said to the latest `hello`: `player`, `name`, `token` and so on. */
  get welcome() {
    return /** @type {protocol.Welcome} */ (this.#link.welcome);
  }

  get status() {
    return this.#link.status;
  }

  /** Why the status is `closed`. */
  get failure() {
    return this.#link.failure;
  }

  get match() {
    return this.#link.match;
  }

  get state() {
    return this.view.state;
  }

  /** The turn that is open for orders. */
  get turn() {
    return this.view.turn;
  }

  /** A car's pose at the time `t`, from 0 to 1, of the turn last played.
   * @param {protocol.Id} car @param {number} t */
  pose(car, t) {
    return this.view.pose(car, t);
  }

  /** Hangs up. A seat stays its player's, who can come back with the token. */
  close() {
    this.#link.close(new Refused("closed", "this client has been closed"));
  }

  /**
   * Any request of the protocol. It gives the reply, or throws Refused.
   * @template {Exclude<keyof protocol.Replies, "hello">} Type
   * @param {Type} type
   * @param {Members<Type>} [members]
   * @param {AbortSignal} [signal] stops it from being sent, or sent again
   * @returns {Promise<protocol.Replies[Type]>}
   */
  request(type, members, signal) {
    /** @type {import("./link.js").AnyRequest} */
    const request = { ...members, type };
    // With a key, asking again makes no second match.
    if (type === "leave") this.#hasLeft = true;
    if (type === "create") request.once ??= Math.random().toString(36) + Date.now();
    return /** @type {Promise<any>} */ (this.#link.request(request, signal));
  }

  /** @param {Members<"create">} setup */
  create(setup) {
    return this.request("create", setup);
  }

  /** @param {string} match @param {Omit<Members<"join">, "match">} [members] */
  join(match, members) {
    return this.request("join", { ...members, match });
  }

  /** @param {string} match @param {string} [invite] */
  watch(match, invite) {
    return this.request("watch", { match, invite });
  }

  /** @param {string} setup @param {Omit<Members<"quick_play">, "setup">} [members] */
  quickPlay(setup, members) {
    return this.request("quick_play", { ...members, setup });
  }

  async leave() {
    await this.request("leave");
  }

  /** The match's. It is fetched again only when it has changed. */
  async map() {
    if (!this.#map || this.#map.version !== this.state?.map.version)
      this.#map = await this.request("map");
    return this.#map;
  }

  catalogue() {
    return this.request("catalogue");
  }

  /** Waits for the next message. A spectator calls it until the match is finished. */
  async wait() {
    if (this.failure) throw this.failure;
    if (!this.match) throw new Refused("not_in_match", "you have entered no match, or it is gone");
    await new Promise((wake) => this.#sleepers.push(() => wake(undefined)));
  }

  /** Each turn that awaits your orders, until the match is finished or you leave it. */
  async *turns() {
    let offered = 0;
    while (this.state?.phase !== "finished" && !this.#hasLeft) {
      const cars = this.view.carsToOrder();
      if (this.match && this.state && this.turn !== offered && cars.length > 0) {
        offered = this.turn;
        yield new OpenTurn(this, this.turn, this.state, cars);
      } else {
        await this.wait();
      }
    }
  }

  #wake() {
    for (const wake of this.#sleepers.splice(0)) wake();
  }
}

/** A turn that awaits orders for `cars`. Where a call names no car, it means the first. */
export class OpenTurn {
  #client;

  /** @param {Client} client @param {number} number @param {protocol.State} state @param {protocol.Id[]} cars */
  constructor(client, number, state, cars) {
    this.#client = client;
    this.number = number;
    this.state = state;
    this.cars = cars;
  }

  /**
   * Where each move leads, in one request.
   * @param {protocol.Move[]} moves
   * @returns {Promise<protocol.MovePreview[]>} none if the turn has gone by
   */
  async preview(moves, car = this.cars[0]) {
    const reply = await this.#unlessLate(this.#client.request("preview", { car, moves }));
    return reply?.type === "previews" && this.#isOpen ? reply.previews : [];
  }

  /**
   * The same for the move that the server would make toward these points.
   * @param {protocol.Point[]} via
   * @returns {Promise<protocol.MovePreview | undefined>}
   */
  async previewRoute(via, car = this.cars[0]) {
    const reply = await this.#unlessLate(this.#client.request("preview", { car, via }));
    return reply?.type === "preview" && this.#isOpen ? reply : undefined;
  }

  /**
   * @param {Omit<Members<"orders">, "turn">} orders
   * @returns {Promise<boolean>} false if the turn had gone by: at its deadline, or with these very
   *   orders, whose ack was lost
   */
  async order(orders) {
    const request = { car: this.cars[0], ...orders, turn: this.number };
    return Boolean(await this.#unlessLate(this.#client.request("orders", request)));
  }

  get #isOpen() {
    return this.#client.turn === this.number;
  }

  /** @template T @param {Promise<T>} reply */
  async #unlessLate(reply) {
    try {
      return await reply;
    } catch (error) {
      const code = error instanceof Refused ? error.code : "";
      if (code === "stale_turn" || code === "not_running") return undefined;
      if (code === "bad_order" && !this.#isOpen) return undefined;
      throw error;
    }
  }
}
