/** @import { Catalogue, Message, Snapshot, State } from "wreckon/protocol" */
/** @import { Destination } from "../address.js" */
/** @import { Client } from "../client/index.js" */
/** @import { Stage } from "../draw/stage.js" */
/** @import { Exit } from "./entrance.js" */
import { linkTo, redirect } from "../address.js";
import { Designer } from "../design/designer.js";
import { FileStatus } from "../design/file-status.js";
import { Stepper } from "../design/stepper.js";
import { part, say, singleClick } from "../dom.js";
import { Scenery } from "../draw/scenery.js";
import { Chat } from "../panels/chat.js";
import { WreckCauses } from "../panels/result.js";
import { showWaitingRoom } from "../panels/waiting-room.js";
import { SeatInput } from "../play/seat-input.js";
import { Squad } from "../play/squad.js";
import { toast } from "../toast.js";
import { counted, duration } from "../words.js";
import { askForExit, enter, holdsSeat, usualExit } from "./entrance.js";
import { Timeline } from "./timeline.js";

const KEPT_FRAMES = 40;
/** The picture plays faster when it is behind, and skips ahead when it is this far behind. */
const MOST_LAG_S = 12;
const URGENT_MS = 5000;

/** A match on the server, which this page plays or watches. */
export class Live {
  /** @type {Catalogue | undefined} */
  catalogue;
  /** @type {WreckCauses | undefined} */
  wrecks;

  /** @type {Timeline | undefined} */
  #present;
  /** @type {Timeline | undefined} The turns that the player missed. */
  #recap;
  #showsRecap = false;
  /** @type {Scenery[]} The latest map and the one before, which the picture may not have left. */
  #sceneries = [];
  /** @type {Exit | undefined} */
  #exit;
  #isSlow = false;
  #open = new AbortController();
  #client;
  #destination;
  #squad;
  #chat;
  #files;
  #designer;
  #stepper;

  /** @param {Client} client @param {Stage} stage @param {Destination} destination */
  constructor(client, stage, destination) {
    const { signal } = this.#open;
    this.#client = client;
    this.#destination = destination;
    this.#squad = new Squad(client, signal);
    this.#chat = new Chat(client, signal);
    this.#files = new FileStatus(client, signal);
    this.#designer = new Designer(stage, signal, client, this.#files);
    this.#stepper = new Stepper(client, signal, () => this.#rematch());
    this.layers = [this.#designer, new SeatInput(this.#squad, stage, signal)];
    part("leave").onclick = () => this.#leave();
    part("rematch").onclick = singleClick(() => this.#rematch());
    part("recap").onclick = () => this.#showRecap(!this.#showsRecap);
    this.#enter().catch((error) => {
      if (signal.aborted || client.status === "closed") return;
      toast(error);
      redirect();
    });
  }

  get timeline() {
    return this.#showsRecap ? this.#recap : this.#present;
  }

  /** The seats that the open turn waits for. */
  get awaited() {
    return this.#client.view.awaited;
  }

  close() {
    this.#open.abort();
    for (const id of ["waiting", "deadline", "recap", "rematch"]) part(id).hidden = true;
    const [client, state] = [this.#client, this.#present?.last.after];
    if (client.status === "closed") return;
    // The library holds these until it is connected.
    const exit = this.#exit ?? (state ? usualExit(state, this.#isSlow) : "step_out");
    if (exit === "resign") client.request("resign").catch(toast);
    client.request(exit === "step_out" ? "step_out" : "leave").catch(() => {});
  }

  /** @param {string} version */
  sceneryFor(version) {
    return this.#sceneries.find(({ map }) => map.version === version) ?? this.#sceneries.at(0);
  }

  /** @param {number} seconds */
  tick(seconds) {
    const [present, recap] = [this.#present, this.#recap];
    if (!present) return;
    const lag = present.end - present.clock;
    const played = present.clock + seconds * Math.max(1, lag - 0.5);
    present.clock = Math.max(played, present.end - MOST_LAG_S);
    if (recap && this.#showsRecap && (recap.clock += seconds) > recap.end + 1)
      this.#showRecap(false);
    this.#squad.isOnShow = !this.#showsRecap && present.clock >= present.end;
    this.#showDeadline(present.last.after);
  }

  /** @param {Message} message */
  receive(message) {
    const [timeline, { state }] = [this.#present, this.#client];
    if (!timeline || !state) return;
    if (message.type === "snapshot") return this.#begin(state, message);
    if (message.type === "chat") return this.#chat.hear(message);
    if (message.type === "notice") return this.#files.hear(message);
    if (message.type === "awaited") return this.#squad.onChange();
    timeline.apply(message);
    if (message.type !== "turn" && message.type !== "update") return;
    timeline.frames.splice(0, timeline.frames.length - KEPT_FRAMES);
    if (message.type === "turn") this.wrecks?.note(timeline.last);
    if (message.type === "turn" || message.patch.phase) this.#squad.open(message.type === "turn");
    else this.#squad.watchDeadline();
    if (message.patch.map) this.#fetchMap();
    this.#show(state);
  }

  /** Call when the client may have lost the match. A result stays on screen. */
  checkPresence() {
    if (!this.#present || this.#client.match || this.#client.status === "closed") return;
    part("rematch").hidden = true;
    if (this.#present.last.after.phase === "finished") return;
    toast("That match is over, or no longer has a seat for you.");
    redirect();
  }

  async #enter() {
    const [client, { signal }] = [this.#client, this.#open];
    const entry = await enter(client, this.#destination, signal);
    if (!entry || signal.aborted || !client.match || !client.state) return;
    // A name such as "demo" may mean another match by the next reload.
    this.#destination = { ...this.#destination, match: client.match };
    history.replaceState(null, "", linkTo(this.#destination));
    this.#isSlow = Boolean(entry.snapshot.slow);
    this.#stepper.isCreator = entry.isCreator;
    this.wrecks = new WreckCauses(client.match);
    this.#begin(client.state, entry.snapshot);
  }

  /** After entering, and after each reconnection. @param {State} state @param {Snapshot} snapshot */
  #begin(state, { missed, slow }) {
    this.#present = new Timeline({ state, turn: this.#client.turn });
    this.#client.catalogue().then((catalogue) => (this.catalogue = catalogue), toast);
    this.#fetchMap();
    this.#files.refresh().catch(toast);
    this.#squad.open(false);
    this.#show(state);
    // A slow match keeps chat too, even if no turn was missed.
    if (missed || slow) this.#fetchMissed().catch(toast);
  }

  #fetchMap() {
    this.#client.map().then((map) => {
      if (map !== this.#sceneries[0]?.map)
        this.#sceneries = [new Scenery(map), ...this.#sceneries.slice(0, 1)];
      this.#designer.refresh();
    }, toast);
  }

  async #fetchMissed() {
    if (!this.#client.state?.you) return;
    const { messages, chat } = await this.#client.request("missed", {}, this.#open.signal);
    this.#chat.catchUp(chat);
    if (messages[0]?.type !== "snapshot" || this.#open.signal.aborted) return;
    this.#recap = new Timeline(messages[0]);
    for (const message of messages) this.#recap.apply(message);
    for (const frame of this.#recap.frames) this.wrecks?.note(frame);
    this.#showRecap(false);
  }

  /** @param {boolean} isShown */
  #showRecap(isShown) {
    if (!this.#recap) return;
    [this.#showsRecap, this.#recap.clock] = [isShown, 0];
    const missed = counted(this.#recap.frames.length - 1, "turn");
    say("recap", isShown ? "Skip to the present" : `Watch the ${missed} that you missed`);
  }

  /** @param {State} state */
  #show(state) {
    showWaitingRoom(this.#client, state, this.#destination, this.#open.signal);
    this.#chat.show(state);
    this.#files.show();
    this.#stepper.show(state);
    this.#squad.onChange();
    const again = state.you ? (state.rematch ? "Join the rematch" : "Rematch") : undefined;
    say("rematch", again ?? (state.rematch && "Watch the rematch"));
    if (!this.#showsRecap && this.#recap && this.#present?.frames.length !== 1) say("recap", false);
  }

  /** @param {State} state */
  #showDeadline({ phase }) {
    const due = this.#squad.sendsAt ?? this.#client.view.deadline;
    const isTimed = phase === "waiting" || this.#squad.isAwaited || this.awaited.length > 0;
    const left = (due ?? Infinity) - performance.now();
    say("deadline", isTimed && due !== undefined && duration(left));
    part("deadline").classList.toggle("urgent", left <= URGENT_MS);
  }

  async #leave() {
    const state = this.#present?.last.after;
    if (state && holdsSeat(state) && (state.phase === "running" || this.#isSlow)) {
      this.#exit = await askForExit(state, this.#open.signal);
      if (!this.#exit) return;
    }
    location.hash = "";
  }

  async #rematch() {
    try {
      const match = this.#client.state?.rematch ?? (await this.#client.request("rematch")).match;
      if (!this.#open.signal.aborted) redirect({ ...this.#destination, match });
    } catch (error) {
      toast(error);
    }
  }
}
