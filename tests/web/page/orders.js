// What is sent is what was shown.
/* global document */
import assert from "node:assert/strict";
import {
  YARD,
  create,
  drawn,
  heard,
  joinNew,
  middleOf,
  openPage,
  sent,
  serveYard,
  shows,
  until,
  untilReady,
  untilTurn,
} from "../browser.js";
import { eventually, relayTo } from "../harness.js";

/** The other car is far off. */
const FIELD = {
  format: 1,
  bounds: [-900, -900, 900, 900],
  spawns: [
    { x: 0, y: 0, heading: 0 },
    { x: -850, y: 850, heading: 0 },
  ],
};

const yardWithCarsApart = (metres) => ({
  ...YARD,
  spawns: YARD.spawns.map((spawn) => ({ ...spawn, x: (Math.sign(spawn.x) * metres) / 2 })),
});

const shownMove = async (page) => ({
  steer: 0 - Number(await page.inputValue("#steer")),
  throttle: Number(await page.inputValue("#throttle")),
});

export const orders = {
  async "what is sent is what was shown, through reloads, double clicks and 150 ms of delay"(t) {
    const server = await serveYard(t, {}, yardWithCarsApart(60));
    const relay = await relayTo(t, server.http, 75);
    const page = await openPage(t, { http: relay.port });
    await create(page, { seed: 1 });
    await untilReady(page, 1);
    assert.equal((await sent(page, "create")).length, 1);

    for (const key of ["a", "s", "s", "s", "1"]) await page.keyboard.press(key);
    const plan = { move: { steer: 0.25, throttle: 0.25 }, fire: [{ weapon: 0, target: "2" }] };
    const expectSent = async (...turns) => {
      const all = (await sent(page, "orders")).map(({ turn, move, fire }) => ({
        turn,
        move,
        fire,
      }));
      assert.deepEqual(
        all,
        turns.map((turn) => ({ turn, ...plan })),
      );
    };
    await page.dblclick("#go");
    await untilReady(page, 2);
    await page.mouse.click(...(await middleOf(page, "#go")), { clickCount: 2, delay: 0 });
    await untilReady(page, 3);
    await page.keyboard.down("Space");
    await untilReady(page, 4);
    await page.keyboard.down("Space"); // held, so this one is a repeat
    await page.keyboard.up("Space");
    await expectSent(1, 2, 3);

    await page.click("#throttle");
    plan.move = await shownMove(page);
    await page.reload();
    await untilReady(page, 4);
    assert.deepEqual(await shownMove(page), plan.move);
    await shows(page, "#weapons [aria-pressed=true]", /\d+%/);
    await page.click("#throttle");
    await untilReady(page);
    await page.keyboard.press("Enter");
    await untilTurn(page, 5);
    await expectSent(4);
  },

  async "at the deadline the plan on screen is sent, and the player is told"(t) {
    const { page } = await joinNew(t, await serveYard(t), { deadline_ms: 4000, damage: false });
    await shows(page, "#deadline", /^\d s$/);
    await page.keyboard.press("d");
    const steered = async () => (await sent(page, "orders")).find(({ move }) => move.steer < 0);
    assert.deepEqual((await eventually(t, steered)).move, await shownMove(page));
    await shows(page, "#toasts", "Time ran out");
  },

  async "a route is drawn, added to, fired from, taken over, and waits at its end"(t) {
    // Turns do not wait for a car on a route, so a second player holds them back.
    const { page, host, match } = await joinNew(t, await serveYard(t, {}, FIELD), { players: 2 });
    await page.locator("#waiting").waitFor();
    await host.join(match);
    const playTurn = async () => {
      const { turn } = host;
      await host.request("orders", { turn, move: { throttle: 0 } });
      while (host.turn === turn) await host.wait();
      await untilTurn(page, turn + 1);
    };
    const untilAcks = (count) =>
      eventually(t, async () => (await heard(page, "ack")).length === count);
    await untilReady(page, 1);
    await page.keyboard.press("r");
    const [x, y] = await middleOf(page, "#clear");
    await page.mouse.click(x + 300, y);
    await page.click("#go");
    await playTurn();
    await shows(page, "#advice", "Driving the route: 1 point");

    await page.keyboard.down("Shift");
    await page.mouse.click(x + 330, y - 60);
    await page.keyboard.up("Shift");
    await untilAcks(2);
    await page.click("#weapons button:has-text('mines')");
    await untilAcks(3);
    await playTurn();
    const { patch, events } = (await heard(page, "turn")).at(-1);
    assert.equal(patch.you.via[1].length, 2);
    assert.ok(events.some(({ type, car }) => type === "drop" && car === "1"));
    await drawn(page, "2");

    await page.click("#go:has-text('Take over')");
    await untilAcks(4);
    await playTurn();
    await untilReady(page);
    assert.ok((await sent(page, "orders")).every(({ move }) => !move));
    assert.deepEqual(await shownMove(page), { steer: 0, throttle: 0 });

    await page.keyboard.press("r");
    await page.mouse.click(x + 150, y);
    await page.click("#go");
    const hasArrived = () => host.view.played.events.some(({ reason }) => reason === "arrived");
    while (!hasArrived()) await playTurn();
    await shows(page, "#news", "has reached the end of the route");
    await untilReady(page);
    assert.ok(await page.locator("#controls:not(.routed)").isVisible());
  },

  async "in a squad, orders go to the car on show"(t) {
    const page = await openPage(t, await serveYard(t));
    await create(page, { cars: 4, squad: 2, teams: 2 });
    await untilReady(page, 1);
    const second = page.locator("#standings .own").nth(1);
    const [car, name] = [
      await second.getAttribute("data-key"),
      await second.locator(".name").textContent(),
    ];
    await second.click();
    await page.keyboard.press("a");
    await page.reload();
    await untilReady(page, 1);
    await shows(page, "#damage-name", name);
    await page.dblclick("#go");
    await until(page, (name) => document.getElementById("damage-name").textContent !== name, name);
    await untilReady(page, 1);
    await page.click("#go");
    await untilTurn(page, 2);
    const moves = (await sent(page, "orders")).map((each) => [each.car, each.move.steer]);
    assert.deepEqual(moves, [
      [car, 0.25],
      ["1", 0],
    ]);
  },

  async "a ram shows both cars' damage, and a loser hears their place and their end"(t) {
    const server = await serveYard(t, {}, yardWithCarsApart(110));
    const { page, host, match } = await joinNew(t, server, {
      players: 2,
      armed: false,
      entries: [{ chassis: "light" }, { chassis: "heavy" }],
    });
    await host.join(match, { name: "bob" });
    void (async () => {
      for await (const turn of host.turns()) await turn.order({ move: { throttle: 1 } });
    })().catch(() => {});
    const isOver = () => page.locator("#result").isVisible();
    while (!(await isOver())) {
      await page.keyboard.press("Space");
      await page.waitForTimeout(50);
    }
    await shows(page, "#news", /rammed .*: took [1-9]\d*, dealt [1-9]\d*/);
    await page.reload();
    await shows(
      page,
      "#result",
      /Defeat\s*bob wins\.\s*Your car was wrecked in a crash with bob, and came 2nd of 2/,
    );
  },
};
