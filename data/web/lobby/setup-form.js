/** @import { List, MapSummary, ModeSummary } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
import { find, make, offer, part, say, select, update } from "../dom.js";
import { drawThumbnail } from "../draw/minimap.js";
import { Scenery } from "../draw/scenery.js";
import { spaced } from "../words.js";

/** Maps beyond these get their picture when they are chosen. */
const EAGER_THUMBNAILS = 16;
const PACE_MS = 1000;

/** @typedef {Parameters<Client["create"]>[0]} Setup */

/** The form for a new match. */
export class SetupForm {
  #form = find("create", HTMLFormElement);
  /** @type {Pick<List, "maps" | "modes">} */
  #list = { maps: [], modes: [] };
  #client;

  /** @param {Client} client @param {(setup: Setup) => void} onSubmit */
  constructor(client, onSubmit) {
    this.#client = client;
    this.#form.onchange = () => this.#showMode();
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      onSubmit(this.#setup(event.submitter?.id === "spectate"));
    };
    // A field that is folded away could not show what is wrong with it.
    for (const field of part("more-settings").querySelectorAll("input"))
      field.oninvalid = () => (find("more-settings", HTMLDetailsElement).open = true);
    client.catalogue().then(
      ({ drivers, chassis }) => {
        offerNames("driver", Object.keys(drivers));
        offerNames("chassis", Object.keys(chassis));
      },
      () => {}, // the page already says that it is not connected
    );
  }

  /** @param {List} list */
  show({ maps, modes }) {
    this.#list = { maps, modes };
    update(
      part("maps"),
      maps.map((map) => this.#cardOf(map)),
    );
    const usable = part("maps").querySelector("input:enabled");
    if (usable instanceof HTMLInputElement && !this.#text("map")) usable.checked = true;
    for (const map of maps.slice(0, EAGER_THUMBNAILS)) void this.#loadThumbnail(map);
    offerNames(
      "mode",
      modes.map(({ name }) => name),
    );
    this.#showMode();
  }

  /** @param {MapSummary} map */
  #cardOf(map) {
    const { name, version, mode, error } = map;
    const onchange = () => void this.#loadThumbnail(map);
    return make(
      "label",
      { key: name },
      make("input", {
        type: "radio",
        name: "map",
        value: name,
        required: true,
        disabled: !version,
        onchange,
      }),
      make("canvas", { key: version, width: 320, height: 200 }),
      make("small", { className: mode ? "tag" : "tag broken" }, spaced(mode ?? "broken")),
      make("b", {}, name),
      error && make("pre", {}, error),
    );
  }

  /** @param {MapSummary} map */
  async #loadThumbnail({ name, version }) {
    const canvas = part("maps").querySelector(`[data-key="${CSS.escape(name)}"] > canvas`);
    if (!version || !(canvas instanceof HTMLCanvasElement) || withThumbnail.has(canvas)) return;
    withThumbnail.add(canvas);
    const map = await this.#client.request("map", { name }).catch(() => undefined);
    if (map) drawThumbnail(canvas, new Scenery(map));
    else withThumbnail.delete(canvas);
  }

  get #mode() {
    const { maps, modes } = this.#list;
    const name = this.#text("mode") ?? maps.find((map) => map.name === this.#text("map"))?.mode;
    return modes.find((mode) => mode.name === name);
  }

  #showMode() {
    const mode = this.#mode;
    say("mode-objective", mode?.error ?? mode?.objective);
    update(part("mode-options"), mode ? optionFields(mode) : []);
  }

  /** @param {string} name */
  #text(name) {
    return String(new FormData(this.#form).get(name) ?? "") || undefined;
  }

  /** @param {string} name */
  #number(name) {
    return this.#text(name) === undefined ? undefined : Number(this.#text(name));
  }

  /** @param {boolean} onlyAi @returns {Setup} */
  #setup(onlyAi) {
    /** @type {NonNullable<Setup["options"]>} */
    const options = {};
    for (const [name, usual] of Object.entries(this.#mode?.options ?? {})) {
      const text = this.#text(`option ${name}`);
      if (typeof usual === "boolean") options[name] = text !== undefined;
      else if (text !== undefined) options[name] = typeof usual === "number" ? Number(text) : text;
    }
    const deadline = this.#number("deadline");
    return {
      map: this.#text("map") ?? "",
      mode: this.#text("mode"),
      options,
      cars: this.#number("cars"),
      players: onlyAi ? 0 : this.#number("players"),
      cars_per_player: onlyAi ? undefined : this.#number("squad"),
      teams: this.#number("teams"),
      laps: this.#number("laps"),
      turns: this.#number("turns"),
      budget: this.#number("budget"),
      seed: this.#number("seed"),
      driver: this.#text("driver"),
      chassis: this.#text("chassis"),
      deadline_ms: deadline && deadline * Number(this.#text("deadline-unit")),
      pace_ms: PACE_MS,
      armed: Boolean(this.#text("armed")),
      private: Boolean(this.#text("private")),
      paused: (onlyAi && Boolean(this.#text("paused"))) || undefined,
    };
  }
}

/** @type {WeakSet<HTMLCanvasElement>} A new version of a map gets a new canvas. */
const withThumbnail = new WeakSet();

/** Sending no name leaves the choice to the map, and then to the catalogue.
 * @param {string} id @param {string[]} names */
function offerNames(id, names) {
  offer(select(id), [["", "default"], ...names.map((name) => [name, spaced(name)])]);
}

/** @param {ModeSummary} mode */
function optionFields(mode) {
  return Object.entries(mode.options).map(([option, usual]) => {
    const name = `option ${option}`;
    const field =
      typeof usual === "boolean"
        ? make("input", { name, type: "checkbox", defaultChecked: usual })
        : make("input", {
            name,
            type: typeof usual === "number" ? "number" : "text",
            step: "any",
            placeholder: String(usual),
          });
    return make(
      "label",
      { key: `${mode.name} ${option}`, className: "field" },
      spaced(option),
      field,
    );
  });
}
