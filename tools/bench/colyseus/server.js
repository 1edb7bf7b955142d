// The Colyseus server under test. Its parent asks it over IPC what it has used so far.
import { createServer } from "node:http";
import process from "node:process";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena, CARS, POSES } from "./arena.js";
import { seeded } from "./random.js";

const place = () => ({ x: t.float32(), y: t.float32(), heading: t.float32() });
const PoseState = schema(place(), "PoseState");
const CarState = schema(
  { ...place(), vx: t.float32(), vy: t.float32(), armour: t.uint16(), track: t.array(PoseState) },
  "CarState",
);
const MatchState = schema({ turn: t.uint16(), cars: t.array(CarState) }, "MatchState");

/**
 * @param {{x: number, y: number, heading: number}} target
 * @param {Float64Array} track
 * @param {number} pose
 */
function copyPose(target, track, pose) {
  target.x = track[3 * pose];
  target.y = track[3 * pose + 1];
  target.heading = track[3 * pose + 2];
}

class Match extends Room {
  maxClients = CARS;
  /** @type {import("./arena.js").Order[]} */
  orders = [];
  ordersIn = 0;

  /** @param {{seed: number}} options */
  onCreate({ seed }) {
    // A patch goes out when a turn ends, so the periodic one is as good as off.
    this.patchRate = 3_600_000;
    this.arena = new Arena(seeded(seed));
    const state = new MatchState();
    state.turn = 0;
    for (let i = 0; i < CARS; i++) {
      const car = new CarState();
      for (let pose = 0; pose < POSES; pose++) car.track.push(new PoseState());
      state.cars.push(car);
    }
    this.state = state;
    this.onMessage(0, (client, [turn, steer, throttle]) => {
      if (turn !== state.turn || this.orders[client.userData]) return;
      this.orders[client.userData] = { steer, throttle };
      if (++this.ordersIn === CARS) this.resolve();
    });
  }

  /**
   * @param {import("@colyseus/core").Client} client
   * @param {{seat: number}} options
   */
  onJoin(client, { seat }) {
    client.userData = seat;
  }

  resolve() {
    this.arena.playTurn(this.orders);
    this.orders = [];
    this.ordersIn = 0;
    this.arena.cars.forEach(({ track, vx, vy, armour }, i) => {
      const shown = this.state.cars[i];
      copyPose(shown, track, POSES - 1);
      shown.vx = vx;
      shown.vy = vy;
      shown.armour = armour;
      for (let pose = 0; pose < POSES; pose++) copyPose(shown.track[pose], track, pose);
    });
    this.state.turn++;
    this.broadcastPatch();
  }
}

const http = createServer();
/** @type {import("node:net").Socket[]} */
const sockets = [];
http.on("connection", (socket) => sockets.push(socket));

const transport = new WebSocketTransport({ server: http, pingInterval: 0 });
const server = new Server({ transport, greet: false });
server.define("match", Match);
await server.listen(0, "127.0.0.1");

function reportUsage() {
  const { user, system } = process.cpuUsage();
  process.send({
    port: http.address().port,
    cpuMicros: user + system,
    residentBytes: process.memoryUsage.rss(),
    sentBytes: sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0),
  });
}
process.on("message", reportUsage);
process.on("disconnect", () => process.exit());
reportUsage();
