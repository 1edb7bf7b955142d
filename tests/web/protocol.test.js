// A client made of stock libraries: RFC 7396 keeps it in step, and JSON Schema checks its traffic.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import Ajv from "ajv";
import mergePatch from "json-merge-patch";
import { Connection } from "wreckon";
import { ROOT, eventually, makeFolder, run, serve } from "./harness.js";

const MAPS = { race: "oval", arena: "arena", wilderness: "wilderness", trails: "grid" };
const options = { timeout: 120_000 };

/** The schema lets later servers add fields. Here it must name every field that this one sends. */
const closed = (key, schema) =>
  schema?.type === "object" && schema.properties
    ? { additionalProperties: false, ...schema }
    : schema;
const text = fs.readFileSync(path.join(ROOT, "schemas/protocol.schema.json"), "utf8");
const ajv = new Ajv({ allowUnionTypes: true }).addSchema(JSON.parse(text, closed), "protocol");

function check(definition, value) {
  const valid = ajv.validate(`protocol#/definitions/${definition}`, value);
  assert.ok(valid, `${definition}: ${ajv.errorsText()} in ${JSON.stringify(value).slice(0, 2000)}`);
}

async function greet(t, server, name) {
  const messages = [];
  const connection = new Connection(`127.0.0.1:${server.tcp}`, {
    onMessage: (message) => messages.push(message),
  });
  t.after(() => connection.close());
  const client = {
    seen: new Set(),
    async ask(request) {
      check("request", request);
      const reply = await connection.ask(request);
      messages.splice(0, messages.indexOf(reply) + 1).forEach(follow);
      return reply;
    },
  };
  function follow(message) {
    check(`message.${message.type}`, message);
    check("message", message);
    client.seen.add(message.type);
    if (message.type === "snapshot") client.state ??= structuredClone(message.state);
    if (message.patch)
      check("state", (client.state = mergePatch.apply(client.state, message.patch)));
  }
  await client.ask({ type: "hello", protocol: 1, name });
  return client;
}

async function assertInStep(client) {
  const snapshot = await client.ask({ type: "sync" });
  assert.deepEqual(client.state, snapshot.state);
  return snapshot;
}

for (const [mode, map] of Object.entries(MAPS)) {
  test(
    `a stock merge patch library stays in step through a match of ${mode}`,
    options,
    async (t) => {
      const server = await serve(t);
      const [player, spectator] = [await greet(t, server, "ann"), await greet(t, server, "bob")];
      const setup = {
        map,
        mode,
        players: 1,
        turns: 40,
        seed: 5,
        deadline_ms: 0,
        pace_ms: 1,
        spectators: true,
      };
      const { match } = await player.ask({ type: "create", ...setup });
      await spectator.ask({ type: "watch", match });
      await player.ask({ type: "join", match, loadout: { chassis: "heavy" } });
      await player.ask({ type: "map" });

      let snapshot = await assertInStep(player);
      while (snapshot.state.phase !== "finished") {
        const { turn, car, state } = snapshot;
        if (state.cars[car].status === "active") {
          // On most turns the order names no move, so the AI drives, and the car lasts.
          const course = turn % 5 === 0 ? { move: { steer: 0.1, throttle: 0.5 } } : {};
          const { shots } = await player.ask({ type: "preview", ...course });
          const fire = course.move ? shots.slice(0, 1) : [];
          assert.equal((await player.ask({ type: "orders", turn, ...course, fire })).type, "ack");
        }
        snapshot = await assertInStep(player);
        await assertInStep(spectator);
      }
      assert.ok(snapshot.turn > 5 && player.seen.has("turn") && spectator.seen.has("update"));
    },
  );
}

test("the schema describes the lobby's and the designer's messages", options, async (t) => {
  const server = await serve(t);
  const client = await greet(t, server, "ann");
  const waiting = await client.ask({
    type: "create",
    id: 1,
    map: "arena",
    players: 2,
    private: true,
  });
  await client.ask({ type: "join", id: "two", match: waiting.match, invite: waiting.invite });
  await client.ask({ type: "start" });
  await client.ask({ type: "orders", turn: 99 });
  await client.ask({ type: "catalogue" });
  await client.ask({ type: "leave" });
  await client.ask({ type: "overlay", name: "wilderness", area: [0, 0, 90, 90], goal: [5, 5] });
  const { match } = await client.ask({ type: "create", map: "oval", pace_ms: 50 });
  await client.ask({ type: "list", limit: 1 });
  client.state = undefined;
  await client.ask({ type: "watch", match });
  await client.ask({ type: "overlay", drivers: true });
  await eventually(
    t,
    async () => (await client.ask({ type: "ping" }), client.seen.has("decisions")),
  );
  for (const type of ["started", "error", "catalogue", "left", "overlay", "list", "pong"]) {
    assert.ok(client.seen.has(type), type);
  }
});

test("a recording is a spectator's messages, with the map first", options, async (t) => {
  const file = path.join(makeFolder(t), "match.jsonl");
  await run("simulate", "arena", "--turns", "30", "--record", file);
  const messages = fs
    .readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const message of messages) check("message", message);
  const [map, , { state }, ...turns] = messages;
  assert.equal(map.type, "map");
  assert.equal(
    turns.reduce((before, { patch }) => mergePatch.apply(before, patch), state).phase,
    "finished",
  );
});

test("the schema refuses what the server refuses", () => {
  const orders = { type: "orders", turn: 1, move: { steer: 2 } };
  assert.equal(ajv.validate("protocol#/definitions/request", orders), false);
});
