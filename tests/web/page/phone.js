// Play by touch, at 390 px.
/* global document, window */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, drawn, middleOf, openPage, sent, shows, until, untilReady } from "../browser.js";
import { eventually, serve } from "../harness.js";

/** Puts fingers down at `from`, moves them to `to`, and lifts them. */
async function swipe(page, from, to) {
  const device = await page.context().newCDPSession(page);
  const touch = (type, points) =>
    device.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  await touch("touchStart", from);
  await touch("touchMove", to);
  // Fingers that lift while they move start a fling, and Chromium spends the next tap to stop it.
  await sleep(200);
  await touch("touchEnd", []);
}

/** Those that are cut off, covered or missing. */
const unreachable = (ids) =>
  ids.filter((id) => {
    const element = document.getElementById(id);
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isInside = left >= 0 && right <= 390 && top >= 0 && bottom <= window.innerHeight;
    return (
      !isInside ||
      !element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
    );
  });

export const phone = {
  async "a phone shows every panel, and steers, zooms, routes and leaves by touch"(t) {
    const page = await openPage(t, await serve(t), "", PHONE);
    await page.tap("#maps [data-key=wilderness]");
    await page.fill("[name=deadline]", "600");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));
    await page.tap("#play");
    await untilReady(page, 1);
    const ids = [
      "leave",
      "talk",
      "go",
      "route",
      "steer",
      "weapons",
      "armour",
      "speed",
      "minimap",
      "turn-limit",
    ];
    assert.deepEqual(await page.evaluate(unreachable, ids), []);
    await shows(page, "#guidance", /Destination: [\d.]+ k?m (north|south|east|west)/);

    const [x, y] = await middleOf(page, "#clear");
    await eventually(t, async () => {
      await swipe(page, [[x, y]], [[x + 25, y + 25]]);
      return `${await page.inputValue("#steer")} ${await page.inputValue("#throttle")}` !== "0 1";
    });
    const steer = 0 - Number(await page.inputValue("#steer"));
    await page.tap("#go");
    await untilReady(page, 2);
    assert.equal((await sent(page, "orders"))[0].move.steer, steer);

    await page.tap("#route");
    await page.touchscreen.tap(x + 40, y);
    const before = await drawn(page, "1");
    await swipe(
      page,
      [
        [x - 30, y],
        [x + 30, y],
      ],
      [
        [x - 90, y],
        [x + 90, y],
      ],
    );
    await until(
      page,
      (x) => window.picture.texts.some((each) => each.text === "1" && each.x > x),
      before.x + 40,
    );
    await page.tap("#go");
    const orders = await eventually(t, async () => (await sent(page, "orders"))[1]);
    assert.equal(orders.via.length, 1);

    await page.tap("#leave");
    await page.tap("#exit [value=leave]");
    await shows(page, "#own-matches", "Resume");
  },
};
