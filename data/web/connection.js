/** @import { Message } from "./types.js" */

const PROTOCOL = 1;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const MOST_REDIRECTS = 4;
/** A frozen server closes nothing, so silence is probed with a ping, and then given up on. */
const HEARTBEAT_MS = 5000;
/** After these notices, coming back would only fight another tab, or the operator. */
const DISMISSALS = ["replaced", "kicked"];

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * A player's link to a server or a fleet. It says hello, follows redirects, and comes back as the
 * same player, on another node if need be. The token is kept per tab, so each tab is one player.
 */
export class Connection {
  /** @type {(message: Message) => void} Gets every message in order, replies included. */
  onMessage = () => {};
  /** @type {(online: boolean) => void} Not called for a redirect. */
  onChange = () => {};
  /** @type {Set<string>} Those in which this player has a seat. */
  matches = new Set();

  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (reply: Message) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #quietBeats = 0;
  #online = false;
  #reconnecting = false;
  #moving = Promise.resolve();
  #urls;
  #askForKey;

  /** @param {string} url @param {() => Promise<string>} askForKey */
  constructor(url, askForKey) {
    this.#urls = [url];
    this.#askForKey = askForKey;
    setInterval(() => this.#beat(), HEARTBEAT_MS);
  }

  get online() {
    return this.#online;
  }

  /** Tries each known node in turn, until one answers. */
  async reconnect() {
    if (this.#reconnecting) return;
    this.#reconnecting = true;
    this.#setOnline(false);
    for (let wait = FIRST_RETRY_MS; !(await this.#tryToGreet()); wait *= 2) {
      await new Promise((wake) => setTimeout(wake, Math.min(wait, LONGEST_RETRY_MS)));
    }
    this.#reconnecting = false;
    this.#setOnline(true);
  }

  /**
   * @param {Message} body
   * @returns {Promise<Message>} the reply; an error is thrown as a Refusal
   */
  async request(body) {
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      await this.#moving;
      if (!this.#online) break;
      const reply = await this.#send(body);
      if (reply.type !== "redirect") return reply;
      this.#moveTo(reply.url);
    }
    throw new Refusal("offline", "The server cannot be reached.");
  }

  /** The name goes with `hello`, so this connects anew. @param {string} name */
  rename(name) {
    localStorage.setItem("name", name);
    if (this.#online) this.#moveTo(this.#urls[0]);
  }

  /** Requests wait for it. @param {string} url */
  #moveTo(url) {
    this.#moving = this.#greet(url).catch(() => void this.reconnect());
  }

  async #tryToGreet() {
    try {
      await this.#greet(this.#urls[0]);
      return true;
    } catch (error) {
      const code = error instanceof Refusal ? error.code : "";
      if (code === "bad_key") sessionStorage.setItem("key", await this.#askForKey());
      else if (code === "bad_token") sessionStorage.removeItem("token");
      else if (code === "bad_request") localStorage.removeItem("name");
      else this.#urls.push(...this.#urls.splice(0, 1));
      return false;
    }
  }

  /** @param {string} url */
  async #greet(url) {
    this.#hangUp();
    const socket = (this.#socket = new WebSocket(url));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    // Waiting like a request lets a hang-up fail it.
    const opening = ++this.#lastId;
    socket.onopen = () => this.#settle({ type: "open", id: opening });
    await this.#replyTo(opening);

    const welcome = await this.#send({
      type: "hello",
      protocol: PROTOCOL,
      name: localStorage.getItem("name") || undefined,
      token: sessionStorage.getItem("token") ?? undefined,
      key: sessionStorage.getItem("key") ?? undefined,
    });
    sessionStorage.setItem("token", welcome.token);
    this.matches = new Set(welcome.matches);
    /** @type {{url: string}[]} */
    const nodes = welcome.nodes ?? [];
    this.#urls = [...new Set([url, ...nodes.map((node) => node.url), ...this.#urls])];
  }

  /** @param {Message} body */
  #send(body) {
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ ...body, id }));
    return this.#replyTo(id);
  }

  /** @param {number} id @returns {Promise<Message>} */
  #replyTo(id) {
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** @param {Message} message */
  #receive(message) {
    this.#quietBeats = 0;
    this.#settle(message);
    if (message.type === "snapshot" && message.car) this.matches.add(message.match);
    if (message.type === "notice" && DISMISSALS.includes(message.code)) {
      this.#hangUp();
      this.#setOnline(false);
    }
    this.onMessage(message);
  }

  /** @param {Message} reply */
  #settle(reply) {
    const waiter = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    if (reply.type === "error") waiter?.reject(new Refusal(reply.code, reply.message));
    else waiter?.resolve(reply);
  }

  #beat() {
    if (!this.#socket) return;
    if (++this.#quietBeats > 2) this.#lose();
    else if (this.#quietBeats > 1) this.request({ type: "ping" }).catch(() => {});
  }

  #lose() {
    this.#hangUp();
    if (this.#online) void this.reconnect();
  }

  #hangUp() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#quietBeats = 0;
    for (const waiter of this.#waiting.values()) {
      waiter.reject(new Refusal("offline", "The connection was lost."));
    }
    this.#waiting.clear();
  }

  /** @param {boolean} online */
  #setOnline(online) {
    this.#online = online;
    this.onChange(online);
  }
}
