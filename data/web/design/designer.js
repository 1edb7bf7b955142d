// The designer's panel: the overlay's layers, one driver's reasons, and the place under the pointer.
/** @import { Decision, Overlay, Point, Rectangle, State } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
/** @import { Picture } from "../draw/paint.js" */
/** @import { Stage } from "../draw/stage.js" */
/** @import { FileStatus } from "./file-status.js" */
import { watchForChange } from "../changes.js";
import { make, onGameKey, part, say, update } from "../dom.js";
import { toast } from "../toast.js";
import { nameOf, spaced } from "../words.js";
import { placeInFile } from "./file-units.js";
import { drawDecisions, drawOverlay, isLayerOn } from "./overlay.js";

const REFRESH_MS = 700;
/** The grid is fetched anew once the view has moved or grown by this share of itself. */
const DRIFT_SHARE = 0.2;

/** It stays on from one match to the next, as when a designer runs one again. */
let isOn = false;

export class Designer {
  /** @type {string | undefined} Why no driver's reasons can be shown. */
  withoutReasons;

  /** @type {Overlay | undefined} */
  #overlay;
  /** @type {Rectangle | undefined} */
  #area;
  /** @type {Point | undefined} */
  #goal;
  /** @type {Point | undefined} On the screen. */
  #pointer;
  #haveReasonsChanged = watchForChange();
  #stage;
  #client;
  #files;

  /** A recording has no client, and so no overlay but its drivers' decisions.
   * @param {Stage} stage @param {AbortSignal} signal @param {Client} [client] @param {FileStatus} [files] */
  constructor(stage, signal, client, files) {
    this.#stage = stage;
    this.#client = client;
    this.#files = files;
    part("design").onclick = () => this.#toggle();
    onGameKey(({ key }) => {
      if (key === "o") this.#toggle();
      return key === "o";
    }, signal);
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"]))
      part("stage").addEventListener(type, ({ x, y }) => (this.#pointer = [x, y]), { signal });
    const timer = setInterval(() => this.#keepUpWithCamera(), REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    say("pointer", false);
    showPanel();
  }

  /** Call when the map or the connection has changed. */
  refresh() {
    if (isOn) this.#fetch().catch(toast);
  }

  /** @param {Point} point @param {string | undefined} car */
  click(point, car) {
    if (!isOn || !this.#client || !isLayerOn("grid") || car) return false;
    this.#goal = this.#goal ? undefined : point;
    this.refresh();
    return true;
  }

  /** @param {Picture} picture */
  draw(picture) {
    if (!isOn) return;
    const { camera, scenery } = picture;
    if (this.#overlay) drawOverlay(picture, this.#overlay);
    if (isLayerOn("drivers")) drawDecisions(picture);
    this.#showReasons(picture);
    const point = this.#pointer && camera.toWorld(...this.#pointer);
    say("pointer", point && placeInFile(scenery.map, this.#files?.unit, point));
  }

  #toggle() {
    isOn = !isOn;
    showPanel();
    this.#fetch().catch(toast);
  }

  /** @param {Picture} picture */
  #showReasons({ frame, chosen = "" }) {
    if (!this.#haveReasonsChanged(frame, chosen, this.withoutReasons)) return;
    const decision = frame.decisions[chosen];
    const absence =
      this.withoutReasons ?? "Pick a car. Its reasons show with each turn that it drives.";
    update(
      part("reasons"),
      decision
        ? reasonsOf(frame.before, frame.number, chosen, decision)
        : [make("small", {}, absence)],
    );
  }

  #keepUpWithCamera() {
    const [had, area] = [this.#area, this.#stage.camera.area];
    if (!had || !isLayerOn("grid")) return;
    const slack = DRIFT_SHARE * (area[2] - area[0]);
    if (area.some((edge, i) => Math.abs(edge - had[i]) > slack)) this.refresh();
  }

  async #fetch() {
    const state = this.#client?.match && this.#client.state;
    if (!this.#client || !state) return;
    // The server shows drivers' reasons only where no player could gain by it.
    const hasPlayers = Object.keys(state.seats).length > 0;
    this.withoutReasons = hasPlayers
      ? "Drivers' reasons show only in a match with no players."
      : undefined;
    this.#area = this.#stage.camera.area;
    const request = { area: this.#area, goal: this.#goal, drivers: isOn && !hasPlayers };
    this.#overlay = await this.#client.request("overlay", request);
  }
}

function showPanel() {
  part("layers").hidden = !isOn;
  part("design").ariaPressed = String(isOn);
}

/** @param {State} state @param {number} turn @param {string} car @param {Decision} decision */
function reasonsOf(state, turn, car, { decision, why, saw, steer, throttle, fire }) {
  const shots = fire.map(({ weapon, target }) => {
    const name = spaced(state.cars[car]?.weapons[weapon]?.weapon ?? "a weapon");
    return target ? `fires ${name} at ${nameOf(state, target)}` : `drops ${name}`;
  });
  const controls = [`steer ${steer.toFixed(2)}`, `throttle ${throttle.toFixed(2)}`, ...shots];
  return [
    make("b", {}, `${nameOf(state, car)}, turn ${turn}: ${spaced(decision)}`),
    make("p", {}, why),
    make("small", {}, controls.join(" · ")),
    make("ul", {}, ...saw.map((line) => make("li", {}, line))),
  ];
}
