// A designer can trust it.
/* global document, window */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { placeInFile } from "../../../data/web/design/file-units.js";
import {
  YARD,
  create,
  drawn,
  heard,
  joinNew,
  middleOf,
  openPage,
  serveYard,
  shows,
  until,
  untilReady,
  untilTurn,
} from "../browser.js";
import { ROOT, connect, eventually, makeFolder, run, serve } from "../harness.js";

const brightnessAt = ([x, y]) =>
  document.getElementById("stage").getContext("2d").getImageData(x, y, 1, 1).data[1];

function drop({ name, text }) {
  const dataTransfer = new window.DataTransfer();
  dataTransfer.items.add(new File([text], name));
  window.dispatchEvent(new window.DragEvent("drop", { dataTransfer }));
}

export const designing = {
  async "the banner shows while the file is broken, and a save is drawn"(t) {
    const flags = { state: makeFolder(t) };
    const server = await serveYard(t, flags);
    const page = await openPage(t, server, "", { paints: true, frameMs: 400 });
    await create(page, { paused: true }, "#spectate");
    await untilTurn(page, 1);
    fs.writeFileSync(server.file, '{"format": 1,\n"boundz": [0, 0, 9, 9]}');
    await shows(page, "#map-error", /yard\.json:2.*boundz/);
    await page.reload();
    await shows(page, "#map-error", /yard\.json:2.*boundz/);

    await server.kill();
    fs.writeFileSync(server.file, JSON.stringify({ ...YARD, ground: "dirt" }));
    const ports = { http: `127.0.0.1:${server.http}`, listen: `127.0.0.1:${server.tcp}` };
    await serve(t, { ...flags, ...ports, paths: server.paths });
    await shows(page, "#map-error", /^This match is on an older version/);
    const obstacles = [{ rectangle: [-60, 30, -30, 60] }];
    fs.writeFileSync(server.file, JSON.stringify({ ...YARD, obstacles }));
    await page.locator("#map-error").waitFor({ state: "hidden" });
    await page.click("#advance");

    // The whole yard fills the part of the screen that no panel covers, so this is its corner.
    await page.keyboard.press("o");
    const [x, y] = await middleOf(page, "#clear");
    const reach = 0.35 * (await page.locator("#clear").boundingBox()).height;
    await page.mouse.move(x - reach, y - reach);
    await shows(page, "#pointer", /^\[-4[5-6]\.\d, 4[5-6]\.\d\]$/);
    const roofed = 85;
    await eventually(
      t,
      async () => (await page.evaluate(brightnessAt, [x - reach, y - reach])) > roofed,
    );
    assert.ok((await page.evaluate(brightnessAt, [x + reach, y - reach])) < roofed);
  },

  async "a match with no players steps, gives a driver's reasons, and runs again the same"(t) {
    const waypoints = [
      [-40, -40],
      [40, -40],
      [40, -40],
      [40, 40],
      [-40, 40],
    ];
    const map = { format: 1, paths: { main: { loop: true, width: 14, waypoints } } };
    const page = await openPage(t, await serveYard(t, {}, map));
    await create(page, { paused: true, seed: 7 }, "#spectate");
    await shows(page, "#subtitle", "seed 7");
    await page.keyboard.press("o");
    await drawn(page, "4");
    await page.click("#standings [data-key='2']");
    await page.keyboard.press("ArrowRight");
    await shows(page, "#reasons", / 2, turn 1: /);
    const [{ drivers }] = await heard(page, "decisions");
    for (const line of [drivers[2].why, ...drivers[2].saw]) await shows(page, "#reasons", line);

    const link = page.url();
    await page.click("#again");
    await page.waitForURL((url) => url.href !== link);
    await untilTurn(page, 1);
    await page.click("#advance");
    await untilTurn(page, 2);
    const [first, second] = await heard(page, "turn");
    assert.deepEqual(second.tracks, first.tracks);
  },

  async "places are given in the file's own units"(t) {
    const { paths, ...server } = await serveYard(t);
    const road = [
      [13.41, 52.52],
      [13.42, 52.53],
    ];
    const geometry = { type: "LineString", coordinates: road };
    const files = {
      "town.geojson": JSON.stringify({
        type: "FeatureCollection",
        features: [{ type: "Feature", properties: {}, geometry }],
      }),
      "model.csv": "# scale: 10\n1,2,0.6,0.6\n21,2,0.6,0.6\n21,22,0.6,0.6\n1,22,0.6,0.6\n",
    };
    for (const [name, text] of Object.entries(files))
      fs.writeFileSync(path.join(paths, name), text);
    const client = await connect(t, server.tcp);
    const placeOfSecondWaypoint = async (name) => {
      const listed = async () =>
        (await client.request("list")).maps.find((map) => map.name === name);
      const { file_unit } = await eventually(t, listed);
      const overlay = await client.request("overlay", { name });
      return placeInFile(
        await client.request("map", { name }),
        file_unit,
        overlay.paths[0].waypoints[1],
      );
    };
    assert.equal(await placeOfSecondWaypoint("town"), "[13.420000, 52.530000]");
    assert.equal(await placeOfSecondWaypoint("model"), "21.00, 2.00 (×10 m)");
    assert.equal(placeInFile({}, { name: "pixels", metres: 0.5 }, [10, -20]), "20.0, 40.0 px");
  },

  async "a recording steps and gives reasons, and a wrong or cut-off file says so"(t) {
    const file = path.join(makeFolder(t), "match.jsonl");
    await run("simulate", "arena", "--turns", "12", "--seed", "1", "--decisions", "--record", file);
    const text = fs.readFileSync(file, "utf8");
    const { page } = await joinNew(t, await serveYard(t));
    await untilReady(page, 1);
    await page.keyboard.press("o");
    for (const wrong of ["a\nb\n", JSON.stringify(YARD)]) {
      const name = `wrong${wrong.length}.txt`;
      await page.evaluate(drop, { name, text: wrong });
      await shows(page, "#toasts", `${name} is not a recording`);
    }
    await page.click("#go");
    await untilTurn(page, 2);

    await page.setInputFiles("#recording", file);
    await page.locator("#result").waitFor();
    await shows(page, "#pause", "Play");
    await page.locator("#scrubber").fill("4");
    await page.focus("#rate");
    await page.keyboard.press("ArrowRight");
    await untilTurn(page, 6);
    assert.equal(await page.inputValue("#rate"), "1");
    await shows(page, "#reasons", "turn 5: ");
    await page.keyboard.press("o");
    assert.ok(await page.locator("#layers").isHidden());
    assert.ok(await page.locator("#map-error").isHidden());

    await page.evaluate(drop, { name: "cut.jsonl", text: text.slice(0, 0.8 * text.length) });
    await shows(page, "#map-error", /cut off .* stops after turn \d+/);
  },

  async "a recording of 0.1.0 plays, with its hazards"(t) {
    const page = await openPage(t, await serveYard(t));
    await page.setInputFiles(
      "#recording",
      path.join(ROOT, "tests/web/fixtures/recording-0.1.0.jsonl"),
    );
    await page.locator("#result").waitFor();
    await shows(page, "#pause", "Play");
    await page.locator("#scrubber").fill("6");
    const oilSheen = "rgba(122, 92, 255";
    await until(
      page,
      (start) => window.picture.lines.some(({ colour }) => colour.startsWith(start)),
      oilSheen,
    );
  },
};
