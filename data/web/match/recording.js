// Reads a file from `wreckon simulate --record` or `wreckon replay`.
/** @import { Catalogue, Message } from "wreckon/protocol" */
import { Scenery } from "../draw/scenery.js";
import { Timeline } from "./timeline.js";

const FORMAT = 1;
const FIRST_BYTES = 64;
/** @type {Record<string, string>} */
const EFFECT_OF_HAZARD = { mine: "damage", spikes: "puncture", oil: "slip" };

/**
 * @typedef {object} Recording
 * @property {Timeline} timeline
 * @property {Catalogue} catalogue
 * @property {Map<string, Scenery>} sceneries by version
 * @property {string} [flaw] why it stops short
 */

/** Throws an error that says what is wrong with the file. @param {File} file @returns {Promise<Recording>} */
export async function readRecording(file) {
  const notOne = new Error(
    `${file.name} is not a recording. Those come from "wreckon simulate --record" and "wreckon replay".`,
  );
  // This spares reading the whole of, say, a film.
  if (!/^\s*\{/.test(await file.slice(0, FIRST_BYTES).text())) throw notOne;
  const { messages, badLine } = messagesIn(await file.text());
  const [first] = messages;
  if (first?.type !== "map") throw notOne;
  if (first.format > FORMAT) throw new Error(`${file.name} is from a newer Wreckon.`);
  const snapshot = messages.find((message) => message.type === "snapshot");
  const catalogue = messages.find((message) => message.type === "catalogue");
  if (!snapshot || !catalogue) throw new Error(`${file.name} ends before its first turn.`);

  try {
    const timeline = new Timeline(snapshot);
    const sceneries = new Map();
    for (const message of messages) {
      if (message.type === "map") sceneries.set(message.version, new Scenery(message));
      timeline.apply(message);
    }
    const cause = badLine
      ? `is cut off or damaged at line ${badLine}`
      : "ends before its match did";
    const isWhole = timeline.last.after.phase === "finished";
    const flaw = `This recording ${cause}, so it stops after turn ${timeline.last.number}.`;
    return { timeline, catalogue, sceneries, flaw: isWhole ? undefined : flaw };
  } catch {
    throw notOne;
  }
}

/** Those before the first line that is not a message. @param {string} text */
function messagesIn(text) {
  /** @type {Message[]} */
  const messages = [];
  for (const [index, line] of text.split("\n").entries()) {
    try {
      if (line.trim()) messages.push(upgraded(JSON.parse(line)));
    } catch {
      return { messages, badLine: index + 1 };
    }
  }
  return { messages };
}

/** Recordings of 0.1.0 have no zones or checkpoints, and their only objects are hazards.
 * @param {any} message @returns {Message} */
function upgraded(message) {
  if (message.type === "map") return { zones: [], checkpoints: [], ...message };
  const state = message.state ?? message.patch;
  if (state?.hazards && !state.objects) {
    state.objects = state.hazards;
    for (const object of Object.values(state.objects)) {
      if (object?.kind) object.effects = [EFFECT_OF_HAZARD[object.kind]];
    }
  }
  for (const event of message.events ?? []) event.object ??= event.hazard;
  return message;
}
