export { Client, OpenTurn } from "./client.js";
export { Connection, Disconnected, Refused } from "./connection.js";
export { mergePatch } from "./merge-patch.js";
export { MatchView, PlayedTurn, followTrack } from "./view.js";

/** @typedef {import("./client.js").ClientOptions} ClientOptions */
/** @typedef {import("./link.js").Status} Status */
/** @typedef {import("./view.js").CarPose} CarPose */
