// The JavaScript library, in Node, against the real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Disconnected, followTrack } from "wreckon";
import {
  ROOT,
  connect,
  eventually,
  execute,
  makeCertificate,
  makeFolder,
  relayTo,
  serve,
  servePostgres,
} from "./harness.js";

const options = { timeout: 180_000 };
const DUEL = { map: "arena", cars: 2, players: 1, deadline_ms: 0, pace_ms: 0, seed: 1 };

test("poses run along the preview, and the state stays in step", options, async (t) => {
  const client = await connect(t, (await serve(t)).tcp);
  await client.join((await client.create({ ...DUEL, turns: 4, damage: false })).match);
  const move = { steer: 0.3, throttle: 0.5 };
  for await (const turn of client.turns()) {
    const [{ track }] = await turn.preview([move]);
    const path = followTrack(turn.state.cars[1], track);
    assert.ok(await turn.order({ move }));
    while (client.turn === turn.number) await client.wait();
    for (const [moment, from, to] of [
      [0, 0, 0],
      [0.45, 4, 5],
      [1, 10, 10],
    ]) {
      const { x, y } = client.pose("1", moment);
      const gap = Math.hypot(
        x - (path[from].x + path[to].x) / 2,
        y - (path[from].y + path[to].y) / 2,
      );
      assert.ok(gap < 0.05, `${gap} m off at ${moment}`);
    }
    assert.equal(await turn.order({ move }), false);
    assert.deepEqual(await turn.preview([move]), []);
  }
  const followed = client.state;
  assert.equal(followed.result.reason, "turn_limit");
  assert.deepEqual((await client.request("sync")).state, followed);
  assert.equal(client.pose("9", 0.5), undefined);
});

test("the turns end when the player leaves, and go on when they join again", options, async (t) => {
  const client = await connect(t, (await serve(t)).tcp);
  const { match } = await client.create(DUEL);
  for (let visit = 0; visit < 2; ++visit) {
    await client.join(match);
    let offered = 0;
    for await (const turn of client.turns()) {
      offered += turn.cars.length;
      await client.leave();
    }
    assert.equal(offered, 1);
  }
});

test("a lost reply never does a thing twice", options, async (t) => {
  const relay = await relayTo(t, (await serve(t)).tcp);
  const client = await connect(t, relay.port);
  relay.breakAt = '"created"';
  const { match } = await client.create({ ...DUEL, players: 2 });
  assert.equal((await client.request("list")).matches.length, 1);
  relay.breakAt = '"snapshot"';
  await client.join(match);
  assert.equal((await client.request("list")).matches[0].open_seats, 1);
  relay.breakAt = '"left"';
  await client.leave();
  assert.equal((await client.request("list")).matches[0].open_seats, 2);
  await client.join(match);
  relay.breakAt = '"started"';
  await client.request("start");
  relay.breakAt = '"done"';
  await assert.rejects(client.request("chat", { text: "hello" }), { code: "unsure" });
  const { value: turn } = await client.turns().next();
  relay.breakAt = '"ack"';
  await turn.order({ move: { throttle: 1 } });
  assert.equal((await client.request("sync")).turn, 2);
  assert.equal(relay.breakAt, undefined);
});

test("a player who has resigned is offered no more turns", options, async (t) => {
  const { tcp } = await serve(t);
  const [ann, bob] = [await connect(t, tcp), await connect(t, tcp)];
  const { match } = await ann.create({ ...DUEL, players: 2 });
  for (const client of [ann, bob]) await client.join(match);
  await ann.request("resign");
  await eventually(t, () => ann.state.seats[1].resigned);
  const offer = ann.turns().next();
  await bob.request("orders", { turn: 1 });
  assert.equal((await offer).done, true);
});

test("requests that were made while offline arrive in order", options, async (t) => {
  const relay = await relayTo(t, (await serve(t)).tcp);
  const statuses = [];
  const client = await connect(t, relay.port, { onStatus: (status) => statuses.push(status) });
  await client.join((await client.create({ ...DUEL, cars_per_player: 2, cars: 3 })).match);
  relay.cut();
  await eventually(t, () => client.status === "offline");
  const order = (steer, signal) => client.request("orders", { turn: 1, move: { steer } }, signal);
  const sent = [0.1, 0.2, 0.3].map((steer) => order(steer));
  const withdrawn = assert.rejects(order(0.4, AbortSignal.abort()), { name: "AbortError" });
  relay.mend();
  await Promise.all([...sent, withdrawn]);
  assert.equal((await client.request("sync")).orders[0].move.steer, 0.3);
  await eventually(t, () => client.status === "online");
  assert.deepEqual(statuses, ["online", "offline", "online"]);
});

test("it is online as soon as a request has found the way back", options, async (t) => {
  const relay = await relayTo(t, (await serve(t)).tcp);
  const client = await connect(t, relay.port);
  const { match } = await client.create(DUEL);
  for (const request of [() => client.join(match), () => client.request("sync")]) {
    relay.cut();
    await eventually(t, () => client.status === "offline");
    await sleep(700); // until its own tries are far apart
    relay.mend();
    await request();
    assert.equal(client.status, "online");
  }
});

test("it waits out the rate limit, and gives up only when it should", options, async (t) => {
  const server = await serve(t, { "max-rate": "50" });
  const client = await connect(t, server.tcp);
  await Promise.all(Array.from({ length: 120 }, () => client.request("list")));
  await assert.rejects(client.create({ map: "nowhere" }), { code: "unknown_map" });
  await assert.rejects(connect(t, server.tcp, { token: "stale" }), { code: "bad_token" });

  const second = await connect(t, server.tcp, { token: client.welcome.token, patienceMs: 50 });
  await eventually(t, () => client.status === "closed");
  await assert.rejects(client.request("ping"), { code: "replaced" });
  await server.kill();
  await assert.rejects(second.request("ping"), Disconnected);
  await assert.rejects(connect(t, server.tcp), /ECONNREFUSED/);
});

test("it checks the server's certificate", options, async (t) => {
  const flags = await makeCertificate(t);
  const address = `localhost:${(await serve(t, flags)).tcp}`;
  await assert.rejects(Client.connect(address, { tls: true }), /self.signed/);
  const client = await Client.connect(address, { tls: { ca: fs.readFileSync(flags["tls-cert"]) } });
  client.close();
  assert.match(client.welcome.player, /^guest-/);
});

test("it follows a redirect, and plays on when that node dies", options, async (t) => {
  const postgres = await servePostgres(t);
  const nodes = [await serve(t, { postgres }), await serve(t, { postgres })];
  let isRedirected = false;
  const onMessage = ({ type }) => (isRedirected ||= type === "redirect");
  const host = await connect(t, nodes[0].tcp);
  const { match } = await host.create({ ...DUEL, turns: 4, damage: false });
  const client = await connect(t, nodes[1].tcp, { onMessage });
  await client.join(match);
  const played = [];
  for await (const turn of client.turns()) {
    if (turn.number === 2) await nodes[isRedirected ? 0 : 1].kill();
    await turn.order({});
    played.push(turn.number);
  }
  assert.deepEqual(played, [1, 2, 3, 4]);
  assert.ok(isRedirected);
});

test("the small bot is twenty lines, and outlives a restart", options, async (t) => {
  const file = path.join(ROOT, "examples/small_bot.js");
  assert.ok(fs.readFileSync(file, "utf8").trimEnd().split("\n").length <= 20);
  const state = makeFolder(t);
  const server = await serve(t, { state });
  const relay = await relayTo(t, server.tcp);
  relay.breakAt = '"turn":3';
  const bot = execute(process.execPath, [file, `127.0.0.1:${relay.port}`]);
  t.after(() => bot.child.kill());
  await eventually(t, () => !relay.breakAt);
  await server.kill();
  assert.equal(bot.child.exitCode, null);
  await serve(t, { state, listen: `127.0.0.1:${server.tcp}` });
  assert.ok(JSON.parse((await bot).stdout).places.includes("1"));
});

test("it installs from a package and from git, with its types", options, async (t) => {
  const folder = makeFolder(t);
  const repository = path.join(folder, "repository");
  for (const name of ["package.json", "clients/javascript"])
    fs.cpSync(path.join(ROOT, name), path.join(repository, name), { recursive: true });
  for (const command of [
    "init -q",
    "add .",
    "-c user.name=a -c user.email=a@localhost commit -qm a",
  ])
    await execute("git", command.split(" "), { cwd: repository });
  const offline = ["--offline", "--no-audit", "--no-fund", "--cache", path.join(folder, "cache")];
  const npm = (cwd, ...args) => execute("npm", [...args, ...offline], { cwd });
  const packed = (await npm(repository, "pack", "--pack-destination", folder)).stdout.trim();

  const server = await serve(t);
  let cwd;
  for (const source of [path.join(folder, packed), `git+file://${repository}`]) {
    cwd = makeFolder(t);
    fs.writeFileSync(path.join(cwd, "package.json"), '{"type": "module"}');
    await npm(cwd, "install", source);
    const script = `import { Client } from "wreckon";
      const client = await Client.connect("127.0.0.1:${server.tcp}");
      console.log(client.welcome.player);
      client.close();`;
    fs.writeFileSync(path.join(cwd, "hello.js"), script);
    assert.match((await execute(process.execPath, ["hello.js"], { cwd })).stdout, /^guest-/);
  }

  fs.writeFileSync(
    path.join(cwd, "typed.ts"),
    `import { Client } from "wreckon";
    import type { State } from "wreckon/protocol";
    const client = await Client.connect();
    export const state: State = (await client.request("join", { match: "last" })).state;
    // @ts-expect-error a throttle is a number
    await client.request("orders", { turn: 1, move: { throttle: "full" } });`,
  );
  const flags = "--noEmit --strict --skipDefaultLibCheck --module nodenext --target es2022";
  await execute(path.join(ROOT, "node_modules/.bin/tsc"), [...flags.split(" "), "typed.ts"], {
    cwd,
  });
});
