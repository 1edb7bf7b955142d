/** @import { HelloRequest, Message, Reply, Welcome } from "wreckon/protocol" */
/** @import { Tls } from "./connection.js" */
import { Connection, Disconnected, Refused, isWebSocket } from "./connection.js";

const PASSING_ERRORS = ["paused", "unavailable", "rate_limited", "too_many_connections"];
const ENTRIES = ["join", "watch", "quick_play"];
const EXITS = ["leave", "step_out"];
const UNSAFE_TO_REPEAT = ["chat", "step"];
/** These change nothing, so they need not wait for earlier requests. */
const READS = ["list", "matches", "map", "catalogue", "preview", "ping"];
const FIRST_RETRY_MS = 40;
const LONGEST_RETRY_MS = 2000;

/**
 * @typedef {"online" | "offline" | "closed"} Status
 * @typedef {{type: string, [member: string]: any}} AnyRequest
 * @typedef {{connection: Connection, greeted: Promise<void>, entered?: Promise<void>}} Session
 * @typedef {object} LinkOptions
 * @property {Omit<HelloRequest, "type">} hello
 * @property {Tls} [tls]
 * @property {number} patienceMs
 * @property {(message: Message) => void} onMessage
 * @property {() => void} onChange of `status`, or of `match`
 */

class Redirected extends Refused {
  constructor() {
    super("unavailable", "the nodes keep sending us on");
  }
}

/**
 * A player's link to a server or a fleet, which outlasts any one connection. It reconnects, follows
 * redirects, enters the match again, and repeats what is safe to repeat.
 */
export class Link {
  /** @type {Welcome | undefined} */
  welcome;
  /** @type {Status} */
  status = "offline";
  /** @type {Error | undefined} Why it is closed. */
  failure;

  /** @type {Session | undefined} */
  #session;
  /** @type {{request: AnyRequest, isLeaving?: boolean} | undefined} Enters the match again. */
  #entry;
  /** @type {Promise<unknown>} Settles when the latest request that changes something has. */
  #lastChange = Promise.resolve();
  /** @type {Promise<unknown> | undefined} Settles when the latest redirected request has. */
  #redirected;
  #isRecovering = false;
  #addresses;
  #options;

  /** @param {string[]} addresses the first is the next to try @param {LinkOptions} options */
  constructor(addresses, options) {
    this.#addresses = addresses;
    this.#options = options;
  }

  /** @returns {string | undefined} */
  get match() {
    return this.#entry?.request.match;
  }

  /** Connects, and enters the match again. Should that fail for good, the link is closed. */
  async recover() {
    if (this.#isRecovering) return;
    this.#isRecovering = true;
    try {
      await this.#persist(async () => {
        await this.#redirected;
        const session = await this.#connect();
        await this.#enterAgain(session);
        if (session !== this.#session) throw new Disconnected("the connection was lost again");
        this.#isRecovering = false;
      });
    } catch (error) {
      return this.close(/** @type {Error} */ (error));
    }
    if (!this.#isRecovering) this.#setStatus("online");
  }

  /** @param {Error} failure */
  close(failure) {
    this.failure ??= failure;
    this.#hangUp();
    this.#setStatus("closed");
  }

  /** @param {AnyRequest} request @param {AbortSignal} [signal] @returns {Promise<Reply>} */
  request(request, signal) {
    if (READS.includes(request.type)) return this.#perform(request, signal);
    // One at a time, so that a repeated request cannot overtake a later one.
    const reply = this.#lastChange.then(() => this.#perform(request, signal));
    this.#lastChange = reply.catch(() => {});
    return reply;
  }

  /** @param {AnyRequest} request @param {AbortSignal} [signal] */
  async #perform(request, signal) {
    const { type } = request;
    let [mayHaveArrived, isRedirected] = [false, false];
    if (EXITS.includes(type) && this.#entry) this.#entry.isLeaving = true;

    /** @returns {Promise<Reply>} */
    const attempt = async () => {
      // Entering the match would lead away from the node that a redirect has named.
      if (!isRedirected) await this.#redirected;
      const session = await this.#connect();
      if (!isRedirected && !ENTRIES.includes(type)) {
        await this.#enterAgain(session);
        this.#noteOnline(session);
      }
      if (EXITS.includes(type) && !this.#entry) return { type: "left" };
      signal?.throwIfAborted();
      try {
        return this.#note(request, await this.#ask(session.connection, request), session);
      } catch (error) {
        if (error instanceof Redirected) {
          isRedirected = true;
          this.#redirected = reply.catch(() => {}).then(() => void this.recover());
        } else if (error instanceof Disconnected) {
          mayHaveArrived = true;
          if (UNSAFE_TO_REPEAT.includes(type))
            throw new Refused("unsure", `the ${type} may or may not have arrived`);
        } else if (mayHaveArrived && error instanceof Refused && error.code === "already_started") {
          if (type === "start") return { type: "started" };
        }
        throw error;
      }
    };
    // A refusal of chat is for its sender to hear: a line that came late would be out of place.
    const reply = this.#persist(attempt, signal, type === "chat" ? ["unavailable"] : undefined);
    return reply;
  }

  /** Remembers which match the player is in.
   * @param {AnyRequest} request @param {Reply} reply @param {Session} session */
  #note({ type, invite }, reply, session) {
    if (reply.type === "left") this.#forgetMatch();
    if (reply.type === "snapshot" && ENTRIES.includes(type)) {
      const way = type === "watch" ? "watch" : "join";
      this.#entry = { request: { type: way, match: reply.match, invite } };
      session.entered = Promise.resolve();
      this.#noteOnline(session);
    }
    return reply;
  }

  /** A request can get through while `recover` still waits to try again.
   * @param {Session} session */
  #noteOnline(session) {
    if (session === this.#session) this.#setStatus("online");
  }

  /**
   * @template T
   * @param {() => Promise<T>} attempt
   * @param {AbortSignal} [signal]
   * @param {string[]} passing the refusals to wait out
   */
  async #persist(attempt, signal, passing = PASSING_ERRORS) {
    let [failures, redirects, giveUpAt] = [0, 0, Infinity];
    for (;;) {
      signal?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (this.failure) throw this.failure;
        if (error instanceof Redirected && ++redirects <= this.#addresses.length) continue;
        const isRefusal = error instanceof Refused;
        if (isRefusal ? !passing.includes(error.code) : !(error instanceof Disconnected))
          throw error;
        if (++failures === 1) giveUpAt = performance.now() + this.#options.patienceMs;
        // An address that has never worked is more likely wrong than down.
        const isWrong = !isRefusal && !this.welcome && failures >= this.#addresses.length;
        if (isWrong || performance.now() >= giveUpAt) throw error;
        // At random, so that a fleet's players do not all come back at once.
        const waitMs = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
        await new Promise((wake) => setTimeout(wake, (waitMs * (1 + Math.random())) / 2));
      }
    }
  }

  async #connect() {
    if (this.failure) throw this.failure;
    if (!this.#session) {
      const connection = new Connection(this.#addresses[0], {
        tls: this.#options.tls,
        onMessage: (message) => this.#receive(message),
        onLost: () => this.#lose(),
      });
      this.#session = { connection, greeted: this.#greet(connection) };
    }
    const session = this.#session;
    await session.greeted;
    return session;
  }

  /** @param {Connection} connection */
  async #greet(connection) {
    const { hello } = this.#options;
    try {
      const token = this.welcome?.token ?? hello.token;
      const welcome = await this.#ask(connection, { ...hello, type: "hello", token });
      this.welcome = /** @type {Welcome} */ (welcome);
    } catch (error) {
      if (this.#session?.connection === connection) this.#hangUp();
      throw error;
    }
    const nodes = (this.welcome.nodes ?? []).map((node) => this.#addressOf(node));
    this.#addresses = [...new Set([...this.#addresses, ...nodes.filter(Boolean)])];
  }

  /** If the match is gone, the player is then in none. @param {Session} session */
  async #enterAgain(session) {
    const entry = this.#entry;
    if (!entry) return;
    // To enter again could take a seat that has been given up.
    if (!session.entered && entry.isLeaving && !this.welcome?.matches.includes(entry.request.match))
      return this.#forgetMatch();
    session.entered ??= this.#ask(session.connection, entry.request).then(
      () => {},
      (error) => {
        session.entered = undefined;
        if (!(error instanceof Refused) || PASSING_ERRORS.includes(error.code)) throw error;
        if (this.#entry === entry) this.#forgetMatch();
      },
    );
    await session.entered;
  }

  /** @param {Connection} connection @param {AnyRequest} request */
  async #ask(connection, request) {
    const reply = await connection.ask(request);
    if (reply.type === "error") throw new Refused(reply.code, reply.message, reply.retry_ms);
    if (reply.type !== "redirect") return reply;
    this.#hangUp();
    this.#addresses = [...new Set([this.#addressOf(reply), ...this.#addresses])];
    throw new Redirected();
  }

  /** @param {{address: string, url: string}} node */
  #addressOf({ address, url }) {
    return isWebSocket(this.#addresses[0]) ? url : address;
  }

  /** @param {Message} message */
  #receive(message) {
    this.#options.onMessage(message);
    if (message.type !== "notice") return;
    // Coming back would only fight the other connection, or the operator.
    if (message.code === "replaced" || message.code === "kicked")
      this.close(new Refused(message.code, message.message));
    if (message.code === "match_closed") this.#forgetMatch();
  }

  #lose() {
    this.#session = undefined;
    this.#addresses.push(...this.#addresses.splice(0, 1));
    this.#setStatus("offline");
    void this.recover();
  }

  #forgetMatch() {
    this.#entry = undefined;
    this.#options.onChange();
  }

  #hangUp() {
    this.#session?.connection.close();
    this.#session = undefined;
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (status === this.status || this.status === "closed") return;
    this.status = status;
    this.#options.onChange();
  }
}
