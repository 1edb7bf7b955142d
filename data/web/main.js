// Chooses the screen from the address: #join=ID or #watch=ID, #replay, or else the lobby.
/** @import { Message } from "./types.js" */
import { Connection } from "./connection.js";
import { find, input, part, toast } from "./dom.js";
import { Live } from "./live.js";
import { Lobby } from "./lobby.js";
import { Replay } from "./replay.js";
import { Stage } from "./stage.js";

const connection = new Connection(
  new URL("ws", location.href).href.replace(/^http/, "ws"),
  askForKey,
);
const stage = new Stage();
/** @type {Lobby | Live | Replay | undefined} */
let screen;
/** @type {string | undefined} */
let recording;

function screenForAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const type = ["join", "watch"].find((each) => address.has(each));
  if (type) {
    const chassis = type === "join" && find("own-chassis", HTMLSelectElement).value;
    const entry = { type, match: address.get(type), invite: address.get("invite") };
    return new Live(connection, stage, chassis ? { ...entry, loadout: { chassis } } : entry);
  }
  try {
    if (address.has("replay") && recording !== undefined) return new Replay(recording);
  } catch (error) {
    toast(error);
  }
  history.replaceState(null, "", location.pathname);
  return new Lobby(connection);
}

function changeScreen() {
  screen?.close();
  screen = screenForAddress();
  document.body.dataset.screen = screen.constructor.name.toLowerCase();
  stage.present(screen instanceof Lobby ? undefined : screen);
  if (connection.online && !(screen instanceof Replay)) void screen.connected();
}

/** @param {File | undefined} file */
async function openRecording(file) {
  if (!file) return;
  recording = await file.text();
  history.pushState(null, "", "#replay");
  changeScreen();
}

/** @returns {Promise<string>} */
function askForKey() {
  const dialog = find("key-dialog", HTMLDialogElement);
  part("key-wrong").hidden = !sessionStorage.getItem("key");
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(input("key").value)));
}

connection.onChange = (/** @type {boolean} */ online) => {
  part("offline").hidden = online;
  if (online && screen && !(screen instanceof Replay)) void screen.connected();
};
connection.onMessage = (/** @type {Message} */ message) => {
  if (message.type === "notice" && !message.map) toast(message.message);
  if (message.type === "welcome") input("name").placeholder = message.name;
  if (screen instanceof Live) screen.receive(message);
};

input("name").value = localStorage.getItem("name") ?? "";
input("name").onchange = () => connection.rename(input("name").value.trim());
input("recording").onchange = async () => {
  await openRecording(input("recording").files?.[0]);
  input("recording").value = "";
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void openRecording(event.dataTransfer?.files[0]);
});
addEventListener("hashchange", changeScreen);

changeScreen();
void connection.reconnect();
