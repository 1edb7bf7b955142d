/** @import { Connection } from "./connection.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Catalogue, Decision, Message, State } from "./types.js" */
import { Refusal } from "./connection.js";
import { Designer } from "./designer.js";
import { input, make, part, toast } from "./dom.js";
import { Helm } from "./helm.js";
import { Scenery } from "./scenery.js";
import { Timeline } from "./timeline.js";

const KEPT_FRAMES = 40;
/** The picture plays faster when it is behind, and skips ahead when it is this far behind. */
const MOST_LAG_S = 12;
const RETRY_MS = 1000;
const URGENT_S = 5;
/** Refusals that pass, as while a fleet moves the match to another node. */
const PASSING = ["offline", "paused", "unavailable", "rate_limited"];

/** A match on the server, which this page plays or watches. */
export class Live {
  /** @type {Timeline | undefined} */
  timeline;
  /** @type {Catalogue | undefined} */
  catalogue;

  /** @type {Scenery[]} The latest map and the one before, which the picture may not have left. */
  #sceneries = [];
  /** @type {Record<string, Decision>} */
  #decisions = {};
  /** @type {number | undefined} */
  #deadlineMs;
  #open = new AbortController();
  #entry;
  #helm;
  #designer;

  /** @param {Connection} connection @param {Stage} stage @param {Message} entry a join or a watch */
  constructor(connection, stage, entry) {
    this.connection = connection;
    this.stage = stage;
    this.#entry = entry;
    this.#helm = new Helm(this, this.#open.signal);
    this.#designer = new Designer(this, this.#open.signal);
    this.layers = [this.#designer, this.#helm];
    part("start").onclick = () => connection.request({ type: "start" }).catch(toast);
  }

  /** Enters the match, and again after each reconnection. */
  async connected() {
    try {
      await this.connection.request(this.#entry);
    } catch (error) {
      if (this.#open.signal.aborted) return;
      if (!(error instanceof Refusal && PASSING.includes(error.code))) {
        toast(error);
        location.hash = "";
      } else if (this.connection.online) {
        setTimeout(() => this.#open.signal.aborted || this.connected(), RETRY_MS);
      }
    }
  }

  close() {
    this.#open.abort();
    for (const id of ["waiting", "deadline", "map-error"]) part(id).hidden = true;
    this.connection.request({ type: "leave" }).catch(() => {});
  }

  /** @param {string} version */
  sceneryFor(version) {
    return this.#sceneries.find((scenery) => scenery.map.version === version);
  }

  /** @param {number} seconds */
  tick(seconds) {
    const { timeline } = this;
    if (!timeline) return;
    const lag = timeline.end - timeline.clock;
    const played = timeline.clock + seconds * Math.max(1, lag - 0.5);
    timeline.clock = Math.max(played, timeline.end - MOST_LAG_S);

    part("deadline").hidden = this.#deadlineMs === undefined;
    const left = Math.max(0, Math.ceil(((this.#deadlineMs ?? 0) - performance.now()) / 1000));
    part("deadline").textContent = `${left} s`;
    part("deadline").classList.toggle("urgent", left <= URGENT_S);
  }

  /** @param {Message} message */
  receive(message) {
    switch (message.type) {
      case "snapshot":
        if (message.match === this.#entry.match) this.#begin(message);
        return;
      case "turn":
      case "update":
        if (this.timeline) this.#advance(this.timeline, message);
        return;
      case "decisions":
        this.#decisions = message.drivers;
        return;
      case "catalogue":
        this.catalogue = /** @type {any} */ (message);
        return;
      case "map":
        this.#sceneries = [
          new Scenery(/** @type {any} */ (message)),
          ...this.#sceneries.slice(0, 1),
        ];
        this.#designer.refresh();
        return;
      case "notice":
        if (message.map) {
          part("map-error").hidden = message.code === "map_reloaded";
          part("map-error").textContent = message.message;
        }
    }
  }

  /** @param {Message} snapshot */
  #begin(snapshot) {
    this.timeline = new Timeline(snapshot);
    this.#fetch("catalogue");
    this.#fetch("map");
    this.#helm.open(snapshot.state, snapshot.turn, snapshot.orders);
    this.#showRoom(snapshot.state, snapshot.remaining_ms);
  }

  /** @param {Timeline} timeline @param {Message} push */
  #advance(timeline, push) {
    timeline.apply(push);
    const { last, frames } = timeline;
    frames.splice(0, frames.length - KEPT_FRAMES);
    if (push.type === "turn") [last.decisions, this.#decisions] = [this.#decisions, {}];
    if (push.type === "turn" || push.patch.phase) this.#helm.open(last.after, last.turn + 1, []);
    if (push.patch.map) this.#fetch("map");
    this.#showRoom(last.after, push.remaining_ms);
  }

  /** The reply comes to `receive`. @param {string} type */
  #fetch(type) {
    this.connection.request({ type }).catch(toast);
  }

  /** @param {State} state @param {number | null} remainingMs */
  #showRoom(state, remainingMs) {
    const timed = remainingMs && state.phase === "running" && Object.keys(state.seats).length > 0;
    this.#deadlineMs = timed ? performance.now() + remainingMs : undefined;
    part("waiting").hidden = state.phase !== "waiting";
    if (state.phase !== "waiting") return;
    input("invitation").value = location.href.replace("#watch=", "#join=");
    part("seats").replaceChildren(
      ...Object.values(state.seats).map((seat) =>
        make("li", { className: seat.name ? "" : "open" }, seat.name ?? "open seat"),
      ),
    );
  }
}
