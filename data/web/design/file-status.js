/** @import { MapSummary, Notice } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
import { say } from "../dom.js";

/** How the files of the match's map and mode stand. Notices keep it up to date while connected. */
export class FileStatus {
  /** @type {MapSummary["file_unit"]} */
  unit;

  /** @type {{map?: string, mode?: string}} */
  #problems = {};
  /** @type {string | undefined} The version of the map that the match had when its file had another. */
  #outdated;
  #client;
  #signal;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    this.#signal = signal;
    signal.addEventListener("abort", () => say("map-error", false));
  }

  /** Call on each snapshot, since notices may have been missed. */
  async refresh() {
    const { maps, modes } = await this.#client.request("list", { limit: 1 }, this.#signal);
    const { state } = this.#client;
    const map = maps.find(({ name }) => name === state?.map.name);
    const mode = modes.find(({ name }) => name === state?.mode);
    this.unit = map?.file_unit;
    this.#problems = { map: map?.error, mode: mode?.error };
    this.#outdated =
      map?.version && map.version !== state?.map.version ? state?.map.version : undefined;
    this.show();
  }

  /** @param {Notice} notice */
  hear({ code, message, map, mode }) {
    if (!map && !mode) return;
    const isLoaded = code === "map_reloaded" || code === "mode_reloaded";
    this.#problems[map ? "map" : "mode"] = isLoaded ? undefined : message;
    if (map) this.#outdated = undefined;
    if (code === "map_reloaded") void this.#refreshUnit(map);
    this.show();
  }

  show() {
    if (this.#signal.aborted) return;
    const { state } = this.#client;
    const isBehind = state?.phase !== "finished" && this.#outdated === state?.map.version;
    const lines = [this.#problems.map, this.#problems.mode];
    if (isBehind)
      lines.push(
        "This match is on an older version of the map than the file's. It takes the next change that you save.",
      );
    say("map-error", lines.filter(Boolean).join("\n"));
  }

  /** A save may have changed the file's scale. @param {string | undefined} name */
  async #refreshUnit(name) {
    const list = await this.#client.request("list", { limit: 1 }, this.#signal).catch(() => {});
    if (list) this.unit = list.maps.find((map) => map.name === name)?.file_unit;
  }
}
