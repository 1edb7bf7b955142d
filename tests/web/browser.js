// Headless Chromium, and the steps that the page's tests share.
/* global document, window */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { connect, makeFolder, serve } from "./harness.js";

export const options = { timeout: 900_000 };
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
export const YARD = {
  format: 1,
  bounds: [-60, -60, 60, 60],
  spawns: [
    { x: -15, y: 0, heading: 0 },
    { x: 15, y: 0, heading: Math.PI },
  ],
};

let launched;

function launch() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, "these tests need chromium on PATH");
  const args = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: args.map((name) => `--disable-${name}`) });
}

export const closeBrowser = async () => (await launched)?.close();

/**
 * A new user's browser. It fails the test if a page throws, or asks for anything but its own files.
 * Pictures come every `frameMs`, and play `speed` times too fast. Unless `paints`, the page is laid out
 * but never painted, which with no GPU is most of its cost.
 */
export async function newUser(
  t,
  origin,
  { frameMs = 100, speed = 8, paints = false, ...device } = {},
) {
  const browser = await (launched ??= launch());
  const context = await browser.newContext({ viewport: { width: 1200, height: 640 }, ...device });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "request",
    (request) => request.url().startsWith(origin) || faults.push(request.url()),
  );
  context.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 90_000));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await context.addInitScript(instrument, { frameMs, speed, paints });
  return context;
}

/** Keeps what the page sends and hears in `traffic`, and what it last drew in `picture`.
 * `drawNow` draws the next picture at once. */
function instrument({ frameMs, speed, paints }) {
  const traffic = (window.traffic = []);
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => traffic.push({ heard: JSON.parse(data) }));
    }
    send(text) {
      traffic.push({ sent: JSON.parse(text) });
      super.send(text);
    }
  };

  let drawing = { texts: [], lines: [] };
  window.picture = drawing;
  let [timer, now] = [0, 0];
  window.cancelAnimationFrame = () => clearTimeout(timer);
  window.requestAnimationFrame = (draw) => {
    window.drawNow = (skipMs = 0) => {
      clearTimeout(timer);
      drawing = { texts: [], lines: [] };
      draw((now += skipMs) + speed * performance.now());
      window.picture = drawing;
    };
    timer = setTimeout(window.drawNow, frameMs);
  };
  const unpainted = new window.CSSStyleSheet();
  unpainted.replaceSync("html { opacity: 0 }");
  if (!paints) document.adoptedStyleSheets = [unpainted];
  const pen = window.CanvasRenderingContext2D.prototype;
  for (const name of [
    "fill",
    "fillRect",
    "stroke",
    "fillText",
    "strokeText",
    "clearRect",
    "clip",
  ]) {
    const paint = pen[name];
    pen[name] = function (...args) {
      if (name === "fillText") drawing.texts.push({ text: args[0], x: args[1], y: args[2] });
      if (name === "stroke")
        drawing.lines.push({
          canvas: this.canvas.id,
          colour: this.strokeStyle,
          dash: this.getLineDash().join(),
        });
      if (paints) paint.apply(this, args);
    };
  }
}

export const originOf = ({ http }) => `http://127.0.0.1:${http}/`;

export async function openPage(t, server, hash = "", settings = {}) {
  const origin = server.origin ?? originOf(server);
  const page = await (await newUser(t, origin, settings)).newPage();
  await page.goto(origin + hash);
  return page;
}

export async function serveYard(t, flags = {}, map = YARD) {
  const paths = makeFolder(t);
  const file = path.join(paths, "yard.json");
  fs.writeFileSync(file, JSON.stringify(map));
  return { ...(await serve(t, { paths, ...flags })), file, paths };
}

/** Fills in the lobby's form, and presses Play or `button`. */
export async function create(page, fields = {}, button = "#play") {
  const { map = "yard", ...rest } = { cars: 2, deadline: 0, ...fields };
  await page.click(`#maps [data-key=${map}]`);
  await page.evaluate(() => (document.getElementById("more-settings").open = true));
  for (const [name, value] of Object.entries(rest)) {
    if (typeof value === "boolean") await page.setChecked(`[name="${name}"]`, value);
    else await page.fill(`[name="${name}"]`, String(value));
  }
  await page.dblclick(button);
}

/** Has another client create a match with one seat, and takes that seat by its link. */
export async function joinNew(t, server, setup = {}, settings = {}) {
  const host = await connect(t, server.tcp);
  const { match } = await host.create({
    map: "yard",
    cars: 2,
    players: 1,
    deadline_ms: 0,
    pace_ms: 100,
    seed: 1,
    ...setup,
  });
  const page = await openPage(t, server, `#join=${match}`, settings);
  await page.click("#garage-submit");
  return { page, host, match };
}

export const until = (page, test, argument) =>
  page.waitForFunction(test, argument, { polling: 30 });
export const shows = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
export const untilTurn = (page, turn) => shows(page, "#turn", new RegExp(`^${turn}$`));

/** Until the plan for this turn is on screen, and can be sent. */
export async function untilReady(page, turn) {
  if (turn) await untilTurn(page, turn);
  await page.locator("#controls[aria-busy=false] #go:enabled", { hasText: "Go" }).waitFor();
}

const trafficOf = (page, way, type) =>
  page.evaluate(
    ([way, type]) =>
      window.traffic.map((each) => each[way]).filter((message) => message?.type === type),
    [way, type],
  );
export const sent = (page, type) => trafficOf(page, "sent", type);
export const heard = (page, type) => trafficOf(page, "heard", type);

/** Where on the canvas a text is drawn, once it is. */
export async function drawn(page, text) {
  const found = await until(
    page,
    (text) => window.picture.texts.find((each) => each.text === text),
    text,
  );
  return found.jsonValue();
}

export const middleOf = async (page, selector) => {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
};
