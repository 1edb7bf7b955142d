/** @import { Connection } from "./connection.js" */
/** @import { GameMap, Message } from "./types.js" */
import { find, make, part, toast } from "./dom.js";
import { drawThumbnail } from "./minimap.js";
import { Scenery } from "./scenery.js";

const REFRESH_MS = 2000;
const PAGE_SIZE = 30;
/** Maps beyond these get their picture when they are chosen. */
const EAGER_THUMBNAILS = 12;

/**
 * @typedef {{name: string, version?: string, mode?: string, error?: string}} MapSummary
 * @typedef {{match: string, map: string, mode: string, phase: string, turn: number, cars: number,
 *   players: number, open_seats: number, spectators: boolean}} MatchSummary
 */

/** @param {"join" | "watch"} type @param {string} match @param {string} [invite] */
function linkTo(type, match, invite) {
  return `#${new URLSearchParams({ [type]: match, ...(invite && { invite }) })}`;
}

/** Lists maps and matches, and creates a match. */
export class Lobby {
  #form = find("create", HTMLFormElement);
  #timer = setInterval(() => void this.#refresh(), REFRESH_MS);
  #after = "";
  #shown = { maps: "", matches: "" };
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#create(event.submitter?.id === "spectate").catch(toast);
    };
  }

  async connected() {
    await this.#refresh();
    const catalogue = await this.#connection.request({ type: "catalogue" }).catch(() => {});
    if (!catalogue) return;
    offer("driver", Object.keys(catalogue.drivers));
    offer("chassis", Object.keys(catalogue.chassis));
    offer("own-chassis", Object.keys(catalogue.chassis));
  }

  close() {
    clearInterval(this.#timer);
  }

  async #refresh() {
    const request = { type: "list", after: this.#after, limit: PAGE_SIZE };
    const list = await this.#connection.request(request).catch(() => {});
    if (!list) return;
    const shown = { maps: JSON.stringify(list.maps), matches: JSON.stringify(list.matches) };
    if (shown.maps !== this.#shown.maps) this.#showMaps(list.maps);
    if (shown.matches !== this.#shown.matches) this.#showMatches(list.matches);
    this.#shown = shown;
    part("more").hidden = !list.next && !this.#after;
    part("more").textContent = list.next ? "Next page" : "First page";
    part("more").onclick = () => {
      this.#after = list.next ?? "";
      void this.#refresh();
    };
  }

  /** @param {MapSummary[]} maps */
  #showMaps(maps) {
    const wanted = new FormData(this.#form).get("map");
    const chosen = maps.find((map) => map.name === wanted) ?? maps.find((map) => map.version);
    const cards = maps.map((map, index) => {
      const canvas = make("canvas", { width: 320, height: 200 });
      const radio = make("input", {
        type: "radio",
        name: "map",
        value: map.name,
        required: true,
        checked: map === chosen,
        disabled: !map.version,
        onchange: () => void this.#sketch(canvas, map.name),
      });
      if (map.version && index < EAGER_THUMBNAILS) void this.#sketch(canvas, map.name);
      const tag = make("small", { className: `tag ${map.mode}` }, map.mode ?? "broken");
      const error = map.error ? [make("pre", {}, map.error)] : [];
      return make("label", {}, radio, canvas, tag, make("b", {}, map.name), ...error);
    });
    part("maps").replaceChildren(...cards);
  }

  /** @param {HTMLCanvasElement} canvas @param {string} name */
  async #sketch(canvas, name) {
    const map = await this.#connection.request({ type: "map", name }).catch(() => {});
    if (map) drawThumbnail(canvas, new Scenery(/** @type {GameMap & Message} */ (map)));
  }

  /** @param {MatchSummary[]} matches */
  #showMatches(matches) {
    const rows = matches.map(
      ({ match, map, mode, phase, turn, cars, players, open_seats, spectators }) => {
        const isOwn = this.#connection.matches.has(match);
        const facts = [mode, `${cars} cars`, phase === "running" ? `turn ${turn}` : phase];
        if (players > 0) facts.push(`${players - open_seats} of ${players} seats`);
        const row = make(
          "li",
          {},
          make("span", {}, make("b", {}, map), make("small", {}, facts.join(" · "))),
        );
        if (isOwn || (open_seats > 0 && phase === "waiting")) {
          row.append(
            make(
              "a",
              { className: "button primary", href: linkTo("join", match) },
              isOwn ? "Resume" : "Join",
            ),
          );
        }
        if (spectators)
          row.append(make("a", { className: "button", href: linkTo("watch", match) }, "Watch"));
        return row;
      },
    );
    part("matches").replaceChildren(...rows);
  }

  /** @param {boolean} onlyAi */
  async #create(onlyAi) {
    const form = new FormData(this.#form);
    /** @param {string} name */
    const text = (name) => form.get(name) || undefined;
    /** @param {string} name */
    const number = (name, unit = 1) => (text(name) ? Number(text(name)) * unit : undefined);
    const { match, invite } = await this.#connection.request({
      type: "create",
      map: text("map"),
      mode: text("mode"),
      cars: number("cars"),
      players: onlyAi ? 0 : number("players"),
      laps: number("laps"),
      driver: text("driver"),
      chassis: text("chassis"),
      deadline_ms: number("deadline", 1000),
      pace_ms: 1000,
      armed: form.has("armed"),
      private: form.has("private"),
    });
    location.hash = linkTo(onlyAi ? "watch" : "join", match, invite);
  }
}

/** @param {string} id @param {string[]} names */
function offer(id, names) {
  const select = find(id, HTMLSelectElement);
  const chosen = select.value;
  // Sending no name leaves the choice to the map, and then to the catalogue.
  const options = names.map((name) => new Option(name, name, false, name === chosen));
  select.replaceChildren(new Option("default", ""), ...options);
}
