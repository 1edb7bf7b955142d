// Chooses the screen from the address.
/** @import { Client } from "./client/index.js" */
/** @import { Recording } from "./match/recording.js" */
import { destinationInAddress, redirect } from "./address.js";
import { input, part } from "./dom.js";
import { Stage } from "./draw/stage.js";
import { Lobby } from "./lobby/lobby.js";
import { Live } from "./match/live.js";
import { readRecording } from "./match/recording.js";
import { Replay } from "./match/replay.js";
import { stayConnected } from "./session.js";
import { toast } from "./toast.js";
import { NOTICES } from "./words.js";

const stage = new Stage();
/** @type {Client | undefined} */
let client;
/** @type {Lobby | Live | Replay | undefined} */
let screen;
/** @type {Recording | undefined} */
let recording;

function changeScreen() {
  screen?.close();
  const destination = destinationInAddress();
  if (location.hash === "#replay" && recording) screen = new Replay(recording, stage);
  else if (destination) screen = client && new Live(client, stage, destination);
  else screen = client && new Lobby(client);
  document.body.dataset.screen =
    screen instanceof Replay ? "replay" : destination ? "live" : "lobby";
  stage.present(screen instanceof Lobby ? undefined : screen);
  if (location.hash && document.body.dataset.screen === "lobby") redirect();
}

/** A file that is no recording changes nothing on screen. @param {File | undefined} file */
async function openRecording(file) {
  if (!file) return;
  recording = await readRecording(file);
  if (location.hash !== "#replay") history.pushState(null, "", "#replay");
  changeScreen();
}

input("recording").onchange = () => {
  openRecording(input("recording").files?.[0]).catch(toast);
  input("recording").value = "";
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openRecording(event.dataTransfer?.files[0]).catch(toast);
});
addEventListener("hashchange", changeScreen);
// A control that was clicked would keep the focus, and take Space and Enter from the game.
part("match").addEventListener("click", ({ detail }) => {
  const focused = document.activeElement;
  if (
    detail > 0 &&
    focused instanceof HTMLElement &&
    focused.matches("button, summary, [type=checkbox]")
  )
    focused.blur();
});

changeScreen();
void stayConnected({
  onClient(connected) {
    client = connected;
    if (!(screen instanceof Replay)) changeScreen();
  },
  onMessage(message) {
    const news = message.type === "notice" && NOTICES[message.code];
    if (news) toast(news);
    if (screen instanceof Live) screen.receive(message);
  },
  onStatus() {
    if (screen instanceof Live) screen.checkPresence();
  },
});
