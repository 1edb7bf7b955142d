/** @import { List, Loadout } from "wreckon/protocol" */
/** @import { Client } from "../client/index.js" */
/** @import { Destination } from "../address.js" */
import { linkTo } from "../address.js";
import { Refused } from "../client/index.js";
import { input, make, part, say, update } from "../dom.js";
import { saveLoadout, saveName, savedLoadout, savedName } from "../profile.js";
import { toast } from "../toast.js";
import { counted, explain, spaced } from "../words.js";
import { openGarage } from "./garage.js";
import { MatchList } from "./match-list.js";
import { SetupForm } from "./setup-form.js";

const REFRESH_MS = 2000;
const PAGE_SIZE = 30;

/** Lists maps and matches, and starts a match or finds one. */
export class Lobby {
  #open = new AbortController();
  #own = new MatchList("own-matches");
  #others = new MatchList("matches");
  /** @type {string | undefined} */
  #after;
  #isStarting = false;
  #client;
  #form;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#form = new SetupForm(client, (setup) => void this.#start(() => this.#create(setup)));
    input("name").value = savedName() ?? "";
    input("name").placeholder = client.welcome.name;
    input("name").oninput = () => saveName(input("name"));
    part("own-car").onclick = () => this.#visitGarage().catch(toast);
    showOwnCar();
    void this.#keepFresh();
  }

  close() {
    this.#open.abort();
  }

  async #keepFresh() {
    while (!this.#open.signal.aborted) {
      await this.#refresh().catch(() => {}); // the page already says that it is not connected
      await new Promise((wake) => setTimeout(wake, REFRESH_MS));
    }
  }

  async #refresh() {
    const { signal } = this.#open;
    const [list, own] = await Promise.all([
      this.#client.request("list", { after: this.#after, limit: PAGE_SIZE }, signal),
      this.#client.request("matches", {}, signal),
    ]);
    const ownIds = new Set(own.matches.map(({ match }) => match));
    this.#form.show(list);
    this.#own.show(own.matches, this.#client.welcome.player);
    this.#others.show(list.matches.filter(({ match }) => !ownIds.has(match)));
    this.#showQuickPlay(list);
    say("more", list.next ? "Next page" : this.#after && "First page");
    part("more").onclick = () => {
      this.#after = list.next;
      this.#refresh().catch(toast);
    };
  }

  /** @param {List} list */
  #showQuickPlay({ quick_play }) {
    const buttons = quick_play.map(({ setup, title, map, players }) =>
      make(
        "button",
        { key: setup, onclick: () => this.#start(() => this.#quickPlay(setup)) },
        make("b", {}, title ?? spaced(setup)),
        make("small", {}, `${map} · ${counted(players, "player")}`),
      ),
    );
    update(part("quick-play"), buttons);
  }

  /** One at a time, so that a double click makes one match. @param {() => Promise<Destination>} find */
  async #start(find) {
    if (this.#isStarting || this.#open.signal.aborted || !saveName(input("name"))) return;
    this.#isStarting = true;
    try {
      location.hash = linkTo(await find());
    } catch (error) {
      this.#isStarting = false;
      toast(error);
    }
  }

  /** @param {Parameters<Client["create"]>[0]} setup @returns {Promise<Destination>} */
  async #create(setup) {
    const { match, invite } = await this.#client.request("create", setup, this.#open.signal);
    if (!setup.players) return { way: "watch", match, invite };
    await withOwnCar((loadout) => this.#client.join(match, { name: savedName(), loadout }));
    return { way: "join", match, invite };
  }

  /** @param {string} setup @returns {Promise<Destination>} */
  async #quickPlay(setup) {
    const { match } = await withOwnCar((loadout) =>
      this.#client.request("quick_play", { setup, name: savedName(), loadout }, this.#open.signal),
    );
    return { way: "join", match };
  }

  async #visitGarage() {
    const catalogue = await this.#client.catalogue();
    await openGarage({
      catalogue,
      title: "Garage",
      action: "Keep",
      rules: { budget: catalogue.budget, locked: [], loadout: {} },
      loadout: savedLoadout(),
      signal: this.#open.signal,
      submit: ({ loadout }) => saveLoadout(loadout),
    });
    input("name").value = savedName() ?? "";
    showOwnCar();
  }
}

function showOwnCar() {
  const loadout = savedLoadout();
  const parts = [loadout?.chassis ?? "standard", ...(loadout?.weapons ?? []).map((w) => w.weapon)];
  part("own-car").textContent = spaced(parts.join(" · "));
}

/**
 * Takes a seat in the player's own car, or in the seat's if the match does not allow that one.
 * @template T
 * @param {(loadout?: Loadout) => Promise<T>} enter
 */
async function withOwnCar(enter) {
  try {
    return await enter(savedLoadout());
  } catch (error) {
    if (!(error instanceof Refused && error.code === "bad_loadout")) throw error;
    toast(`You have this match's own car. ${explain(error)}`);
    return enter();
  }
}
