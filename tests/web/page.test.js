// The browser page, in headless Chromium against the real server.
/* global document, window */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test, { after, before } from "node:test";
import { chromium } from "playwright-core";
import { Connection } from "wreckon";
import { connect, makeFolder, run, serve, servePostgres } from "./harness.js";

const options = { timeout: 240_000 };
const YARD = {
  format: 1,
  bounds: [-60, -60, 60, 60],
  spawns: [
    { x: -15, y: 0, heading: 0 },
    { x: 15, y: 0, heading: Math.PI },
  ],
};

let browser;
before(async () => {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, "these tests need chromium on PATH");
  const args = ["gpu", "quic", "background-networking", "component-update", "sync"];
  browser = await chromium.launch({
    executablePath,
    args: args.map((name) => `--disable-${name}`),
  });
});
after(() => browser?.close());

/** Fails the test if the page throws, or asks for anything but its own files. */
async function openPage(t, server, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1024, height: 600 } });
  const origin = `http://127.0.0.1:${server.http}/`;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  page.setDefaultTimeout(60_000);
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  // With no GPU, sixty pictures a second would take a whole core.
  await page.addInitScript(() => {
    window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
    window.cancelAnimationFrame = (timer) => clearTimeout(timer);
  });
  await page.goto(origin + hash);
  return page;
}

async function serveYard(t, flags = {}) {
  const paths = makeFolder(t);
  const file = path.join(paths, "yard.json");
  fs.writeFileSync(file, JSON.stringify(YARD));
  return { ...(await serve(t, { paths, ...flags })), file, paths };
}

async function playYard(page) {
  await page.locator("#maps label", { hasText: "yard" }).click();
  await page.fill("[name=cars]", "2");
  await page.fill("[name=deadline]", "600");
  await page.click("#play");
  await untilTurn(page, 1);
}

const untilTurn = (page, turn) =>
  page.locator("#turn", { hasText: new RegExp(`^${turn}$`) }).waitFor();
const until = (page, test, argument) => page.waitForFunction(test, argument, { polling: 100 });

/** The messages of one type that the page sends from its next connection on. */
function overhear(page, type) {
  const sent = [];
  page.on("websocket", (socket) =>
    socket.on(
      "framesent",
      ({ payload }) => JSON.parse(payload).type === type && sent.push(JSON.parse(payload)),
    ),
  );
  return sent;
}

const brightnessAt = ([x, y]) =>
  document.getElementById("stage").getContext("2d").getImageData(x, y, 1, 1).data[1];

test(
  "a player creates a match, plays it by keys and mouse, and gets the seat back",
  options,
  async (t) => {
    const name = "<script>alert(1)</script>";
    const page = await openPage(t, await serveYard(t));
    const orders = overhear(page, "orders");
    await page.fill("#name", name);
    await page.press("#name", "Tab");
    await page.locator("#name[placeholder^='<script>']").waitFor();
    await playYard(page);
    assert.equal(await page.textContent("#standings .own .name"), name);
    assert.equal(await page.locator("script").count(), 1);
    await page.locator("#deadline", { hasText: /^\d+ s$/ }).waitFor();

    await page.locator("#weapons button:enabled", { hasText: "light gun" }).waitFor();
    await page.keyboard.press("1");
    await page.locator("#weapons [aria-pressed=true]", { hasText: /\d+%/ }).waitFor();
    await page.keyboard.press("Space");
    await untilTurn(page, 2);
    assert.deepEqual(orders[0].fire, [{ weapon: 0, target: "2" }]);

    await page.reload();
    await untilTurn(page, 2);
    await page.locator("#weapons button:enabled", { hasText: "mines" }).waitFor();
    // The car is going right at 5 m/s, so its ghost is 5 m beyond the camera: about 45 pixels.
    await page.mouse.move(512 + 45, 300);
    await page.mouse.down();
    while (Number(await page.inputValue("#steer")) === 0) {
      await page.mouse.move(512 + 40, 300 - 30, { steps: 2 });
    }
    await page.mouse.up();
    await page.click("#go");
    await untilTurn(page, 3);
    assert.ok(orders[1].move.steer > 0.3, "dragging the ghost to the car's left steers left");

    await page.keyboard.down("Shift");
    await page.mouse.click(600, 150);
    await page.keyboard.up("Shift");
    await page.keyboard.press("Space");
    await page.locator("#go", { hasText: "Take over" }).waitFor();
    assert.equal(orders[2].via.length, 1);
    // Turns now go by at the match's pace, so taking over may come too late, and is tried again.
    while ((await page.textContent("#go")) !== "Go") {
      if ((await page.textContent("#go")) === "Take over") await page.keyboard.press("Space");
      await page.waitForTimeout(200);
    }
    assert.ok(orders.at(-1).move);
  },
);

test("a designer saves the path file, and sees the change or the error", options, async (t) => {
  const server = await serveYard(t);
  const client = await connect(t, server.tcp);
  const { match } = await client.create({
    map: "yard",
    cars: 2,
    damage: false,
    pace_ms: 500,
  });
  const page = await openPage(t, server, `#watch=${match}`);
  await page.locator("#standings li").first().waitFor();
  await page.keyboard.press("o");
  await page.locator("#layers").waitFor();
  await page.mouse.move(512 + 41, 300 + 82);
  await page.locator("#pointer", { hasText: "[10.0, -20.0]" }).waitFor();

  fs.writeFileSync(server.file, '{"format": 1,\n"boundz": [0, 0, 9, 9]}');
  await page.locator("#map-error", { hasText: /yard\.json:2.*boundz/ }).waitFor();

  // The whole yard is on show at 4.1 pixels a metre, so this is (-45, 45).
  const corner = [512 - 184, 300 - 184];
  const bare = await page.evaluate(brightnessAt, corner);
  fs.writeFileSync(
    server.file,
    JSON.stringify({ ...YARD, obstacles: [{ rectangle: [-60, 30, -30, 60] }] }),
  );
  await page.locator("#map-error").waitFor({ state: "hidden" });
  const roofed = 85;
  assert.ok(bare < roofed);
  while ((await page.evaluate(brightnessAt, corner)) < roofed) await page.waitForTimeout(100);
});

test("a second player joins a private match by its link", options, async (t) => {
  const server = await serveYard(t);
  const host = await openPage(t, server);
  await host.locator("#maps label").waitFor();
  await host.fill("[name=cars]", "3");
  await host.fill("[name=players]", "3");
  await host.check("[name=private]");
  await host.click("#play");
  await host.locator("#waiting").waitFor();
  const guest = await openPage(t, server, new URL(await host.inputValue("#invitation")).hash);
  await until(host, () => document.querySelectorAll("#seats .open").length === 1);
  await host.click("#start");
  for (const page of [host, guest]) await page.click("#go");
  await untilTurn(guest, 2);
});

test("a recording plays, pauses and scrubs", options, async (t) => {
  const file = path.join(makeFolder(t), "match.jsonl");
  await run("simulate", "arena", "--turns", "12", "--seed", "1", "--record", file);
  const page = await openPage(t, await serveYard(t));
  await page.setInputFiles("#recording", {
    name: "notes.txt",
    mimeType: "",
    buffer: Buffer.from("a\nb\n"),
  });
  await page.locator("#toasts", { hasText: "not a recording" }).waitFor();

  await page.setInputFiles("#recording", file);
  await until(page, () => Number(document.getElementById("turn").textContent) > 1);
  await page.click("#pause");
  await page.locator("#scrubber").fill("12");
  await page.locator("#result").waitFor();
  await page.locator("#scrubber").fill("4.5");
  await untilTurn(page, 5);
  assert.ok(await page.locator("#result").isHidden());
  await page.selectOption("#rate", "16");
  await page.click("#pause");
  await page.locator("#result").waitFor();
});

test(
  "the page asks for the key, and finds its seat after the server restarts",
  options,
  async (t) => {
    const flags = { key: "open sesame", state: makeFolder(t) };
    const server = await serveYard(t, flags);
    const page = await openPage(t, server);
    await page.fill("#key", "wrong");
    await page.press("#key", "Enter");
    await page.locator("#key-wrong").waitFor();
    await page.fill("#key", flags.key);
    await page.press("#key", "Enter");
    await page.selectOption("#own-chassis", "heavy");
    await playYard(page);
    await page.locator("#weapons", { hasText: "rocket" }).waitFor();

    await server.kill();
    await page.locator("#offline").waitFor();
    await serve(t, { ...flags, paths: server.paths, http: `127.0.0.1:${server.http}` });
    await page.locator("#offline").waitFor({ state: "hidden" });
    await page.click("#go");
    await untilTurn(page, 2);
  },
);

test(
  "the page follows a redirect, and finds another node when its own dies",
  options,
  async (t) => {
    const postgres = await servePostgres(t);
    const nodes = [await serveYard(t, { postgres }), await serveYard(t, { postgres })];
    const client = new Connection(`127.0.0.1:${nodes[1].tcp}`);
    t.after(() => client.close());
    await client.ask({ type: "hello" });
    const { match } = await client.ask({
      type: "create",
      map: "yard",
      cars: 2,
      players: 1,
      deadline_ms: 0,
    });
    const { type } = await client.ask({ type: "watch", match });
    const [owner, other] = type === "redirect" ? nodes : nodes.reverse();

    const page = await openPage(t, other, `#join=${match}`);
    await page.click("#go");
    await untilTurn(page, 2);
    await owner.kill();
    // Until the other node has taken the match over, orders are refused, and may be given again.
    while ((await page.textContent("#turn")) === "2") {
      await page.keyboard.press("Space");
      await page.waitForTimeout(1500);
    }
  },
);
