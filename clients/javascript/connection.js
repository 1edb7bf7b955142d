/** @import { ErrorCode, Message, Reply } from "wreckon/protocol" */

/** A frozen server closes nothing, so silence is probed with a ping, and then given up on. */
const HEARTBEAT_MS = 5000;
const BEATS_BEFORE_PING = 2;
const BEATS_BEFORE_GIVING_UP = 4;

/**
 * @typedef {boolean | Record<string, unknown>} Tls true, or options for Node's `tls.connect`
 * @typedef {{send(text: string): void, close(): void}} Socket
 * @typedef {{onOpen(): void, onText(text: string): void, onClose(why: string): void}} SocketEvents
 * @typedef {{tls?: Tls, onMessage?(message: Message): void, onLost?(): void}} ConnectionOptions
 */

/** The server said no, or the library did on its behalf. */
export class Refused extends Error {
  /**
   * @param {ErrorCode | "replaced" | "kicked" | "closed" | "unsure"} code
   * @param {string} message
   * @param {number} [retryMs]
   */
  constructor(code, message, retryMs) {
    super(message);
    this.name = "Refused";
    this.code = code;
    this.retryMs = retryMs;
  }
}

/** The connection could not be made, or has ended. */
export class Disconnected extends Error {
  name = "Disconnected";
}

/** @param {string} address */
export const isWebSocket = (address) => /^wss?:\/\//.test(address);

/** One socket. It pairs requests with their replies, and does not reconnect. */
export class Connection {
  /** @type {Socket | undefined} */
  #socket;
  /** @type {{resolve(reply: any): void, reject(error: Error): void}[]} Replies come in order. */
  #waiting = [];
  /** @type {Disconnected | undefined} */
  #ending;
  #lastId = 0;
  #quietBeats = 0;
  #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
  #address;
  #options;
  #opened;

  /**
   * @param {string} address `ws://…` or `wss://…`, or in Node `HOST:PORT`
   * @param {ConnectionOptions} [options] `onMessage` gets every message, replies included
   */
  constructor(address, options = {}) {
    this.#address = address;
    this.#options = options;
    this.#opened = new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
    this.#opened.catch(() => {}); // each request reports it
    this.#open().catch((error) => this.#lose(error.message));
  }

  /**
   * @param {{type: string, [member: string]: unknown}} request
   * @returns {Promise<Reply>} whatever the server answers, an `error` or a `redirect` too
   */
  async ask(request) {
    await this.#opened;
    if (this.#ending) throw this.#ending;
    this.#socket?.send(JSON.stringify({ id: ++this.#lastId, ...request }));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  close() {
    this.#end("closed");
  }

  async #open() {
    /** @type {SocketEvents} */
    const events = {
      onOpen: () => this.#waiting.shift()?.resolve(undefined),
      onText: (text) => this.#receive(text),
      onClose: (why) => this.#lose(why),
    };
    this.#socket = isWebSocket(this.#address)
      ? openWebSocket(this.#address, events)
      : (await import("./tcp.js")).openTcp(this.#address, this.#options.tls, events);
    if (this.#ending) this.#socket.close();
  }

  /** @param {string} text */
  #receive(text) {
    if (this.#ending) return;
    const message = parse(text);
    if (!message) return this.#lose("what came is not a Wreckon message");
    this.#quietBeats = 0;
    // A request that could not be read is refused without its id.
    if ("id" in message || message.type === "error") this.#waiting.shift()?.resolve(message);
    this.#options.onMessage?.(message);
  }

  #beat() {
    this.#quietBeats++;
    if (this.#quietBeats === BEATS_BEFORE_PING) this.ask({ type: "ping" }).catch(() => {});
    if (this.#quietBeats === BEATS_BEFORE_GIVING_UP) this.#lose("no answer");
  }

  /** @param {string} why */
  #lose(why) {
    if (this.#ending) return;
    this.#end(why);
    this.#options.onLost?.();
  }

  /** @param {string} why */
  #end(why) {
    this.#ending ??= new Disconnected(`${this.#address}: ${why}`);
    clearInterval(this.#heartbeat);
    this.#socket?.close();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ending);
  }
}

/** @param {string} url @param {SocketEvents} events @returns {Socket} */
function openWebSocket(url, { onOpen, onText, onClose }) {
  const socket = new WebSocket(url);
  socket.onopen = onOpen;
  socket.onmessage = (event) => onText(event.data);
  socket.onclose = socket.onerror = () => onClose("closed");
  return socket;
}

/** @param {string} text @returns {Message | undefined} */
function parse(text) {
  try {
    const message = JSON.parse(text);
    return typeof message.type === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}
