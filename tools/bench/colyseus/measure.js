// Plays the peer's game through real clients, and prints what it cost the server as JSON.
//
//   node measure.js MATCHES WARM_UP_TURNS TURNS
import { fork } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { Client } from "@colyseus/sdk";
import { seeded } from "./random.js";

const PLAYERS = 8;
const [matchCount, warmUpTurns, turns] = process.argv.slice(2).map(Number);

const server = fork(new URL("server.js", import.meta.url), {
  env: { ...process.env, NODE_ENV: "production" },
});
const [idle] = await once(server, "message");

async function usage() {
  server.send("usage");
  return (await once(server, "message"))[0];
}

/**
 * Seats eight players in a new match.
 * @param {number} seed
 * @returns {Promise<(count: number) => Promise<void>>} plays that many turns
 */
async function openMatch(seed) {
  const client = new Client(`http://127.0.0.1:${idle.port}`);
  const random = seeded(seed);
  let turn = 0;
  let waiting = 0;
  let turnSeenByAll = () => {};

  const seats = [];
  for (let seat = 0; seat < PLAYERS; seat++) {
    const room = await (seat === 0
      ? client.create("match", { seat, seed })
      : client.joinById(seats[0].roomId, { seat }));
    if (!room.state?.cars?.length) await new Promise((ready) => room.onStateChange.once(ready));
    room.onStateChange((state) => {
      if (state.turn === turn + 1 && --waiting === 0) turnSeenByAll();
    });
    seats.push(room);
  }

  return async (count) => {
    for (const last = turn + count; turn < last; turn++) {
      waiting = PLAYERS;
      await new Promise((resolve) => {
        turnSeenByAll = resolve;
        seats.forEach((room, seat) => {
          const throttle = (turn + seat) % 7 === 6 ? -1 : 1;
          room.send(0, [turn, Math.round(60 * random() - 30) / 100, throttle]);
        });
      });
    }
  };
}

const matches = [];
for (let seed = 0; seed < matchCount; seed++) matches.push(await openMatch(seed));

await Promise.all(matches.map((play) => play(warmUpTurns)));
const before = await usage();
await Promise.all(matches.map((play) => play(turns)));
const after = await usage();

const played = matchCount * turns;
const figures = {
  cpu_us_per_turn: (after.cpuMicros - before.cpuMicros) / played,
  bytes_per_client_turn: (after.sentBytes - before.sentBytes) / played / PLAYERS,
  kib_per_match: (after.residentBytes - idle.residentBytes) / matchCount / 1024,
};
server.kill("SIGKILL");
process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit());
