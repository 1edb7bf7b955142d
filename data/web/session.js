// Keeps the page connected as one player, and asks the user for what the library cannot mend.
/** @import { Message } from "wreckon/protocol" */
import { Client, Refused } from "./client/index.js";
import { find, input, part, say } from "./dom.js";
import { savedName } from "./profile.js";
import { explain } from "./words.js";

const RETRY_MS = 2000;
const LONGEST_KEY = 256;

/**
 * @typedef {object} Listener
 * @property {(client: Client) => void} onClient the first, or one in place of a closed one
 * @property {(message: Message) => void} onMessage
 * @property {() => void} onStatus
 */

/** A browser is one player, so that a seat outlives its tab. A tab can be given a player of its own. */
const tokenStore = () => (sessionStorage.getItem("token") === null ? localStorage : sessionStorage);

/** @param {Listener} listener */
export async function stayConnected(listener) {
  for (;;) await recoverFrom(await connect(listener));
}

/** @param {Listener} listener @returns {Promise<unknown>} why the client has closed */
function connect({ onClient, onMessage, onStatus }) {
  return new Promise((close) => {
    /** @type {Client | undefined} */
    let client;
    Client.connect(new URL("ws", location.href).href.replace(/^http/, "ws"), {
      name: savedName(),
      token: tokenStore().getItem("token") || undefined,
      key: sessionStorage.getItem("key") ?? undefined,
      patienceMs: Infinity,
      onMessage,
      onStatus(status) {
        showTrouble(status === "offline" && "Not connected. Trying again…");
        if (client && status === "closed") close(client.failure);
        onStatus();
      },
    }).then((connected) => {
      tokenStore().setItem("token", connected.welcome.token);
      onClient((client = connected));
    }, close);
  });
}

/** @param {unknown} failure */
async function recoverFrom(failure) {
  const code = failure instanceof Refused ? failure.code : undefined;
  if (code === "bad_token") return tokenStore().setItem("token", "");
  if (code === "bad_key") return sessionStorage.setItem("key", await askForKey());
  if (code !== "replaced" && code !== "kicked") {
    showTrouble(`${explain(failure)} Trying again…`);
    return new Promise((wake) => setTimeout(wake, RETRY_MS));
  }
  showTrouble(explain(failure));
  [part("come-back").hidden, part("be-another").hidden] = [false, code !== "replaced"];
  part("come-back").textContent = code === "replaced" ? "Play here" : "Connect again";
  return new Promise((resolve) => {
    part("come-back").onclick = resolve;
    part("be-another").onclick = () => resolve(sessionStorage.setItem("token", ""));
  });
}

/** @param {string | false} text */
function showTrouble(text) {
  say("offline-text", text);
  part("offline").hidden = !text;
  part("come-back").hidden = part("be-another").hidden = true;
}

/** @returns {Promise<string>} */
function askForKey() {
  const dialog = find("key-dialog", HTMLDialogElement);
  const field = input("key");
  const isTooLong = () => [...field.value].length > LONGEST_KEY;
  field.oninput = () =>
    field.setCustomValidity(isTooLong() ? `A key has at most ${LONGEST_KEY} characters.` : "");
  part("key-wrong").hidden = !sessionStorage.getItem("key");
  dialog.showModal();
  // Escape closes the dialog whatever the field holds.
  return new Promise((resolve) => (dialog.onclose = () => resolve(isTooLong() ? "" : field.value)));
}
