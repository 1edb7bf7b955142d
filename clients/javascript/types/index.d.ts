export { mergePatch } from "./merge-patch.js";
export type ClientOptions = import("./client.js").ClientOptions;
export type Status = import("./link.js").Status;
export type CarPose = import("./view.js").CarPose;
export { Client, OpenTurn } from "./client.js";
export { Connection, Disconnected, Refused } from "./connection.js";
export { MatchView, PlayedTurn, followTrack } from "./view.js";
