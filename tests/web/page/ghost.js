// The ghost's warning, against what the server then does.
/* global document, window */
import assert from "node:assert/strict";
import { followTrack } from "wreckon";
import { heard, openPage, untilReady } from "../browser.js";
import { connect, serve } from "../harness.js";

/** A lone car meets only what is fixed. In the wilderness, turns with another car near are skipped. */
const SETUPS = [
  { map: "oval", cars: 1 },
  { map: "pit", cars: 1 },
  { map: "grid", cars: 1 },
  { map: "wilderness" },
  { map: "hill", cars: 1 },
  { map: "arena", cars: 1, mode: "trails" },
];
const ORIGIN = { x: 0, y: 0, heading: 0 };
/** A gentle touch makes no event, but it pushes the car further than this from its free path. */
const ROUNDING_M = 0.025;
/** A car that starts against a wall may be nudged this far as it leaves, which is no new touch. */
const LEAVING_M = 0.3;
const MOVES_IN_EACH = Number(process.env.GHOST_MOVES ?? 85);

/** Runs in the page: plays random moves until `count` are played, or the car is out. */
async function playRandomMoves({ count, seed }) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const part = (id) => document.getElementById(id);
  const until = async (test) => {
    while (!test()) await new Promise((wake) => setTimeout(wake, 1));
  };
  const isReady = () => part("controls").ariaBusy === "false" && !part("go").disabled;
  const TURN_MS = 1000;
  const warnings = [];
  while (warnings.length < count && !part("controls").hidden) {
    part("steer").value = (2 * random() - 1) * (random() < 0.5 ? 1 : 0.2);
    part("throttle").value = random() < 0.7 ? 0.3 + 0.7 * random() : -random();
    part("steer").dispatchEvent(new Event("input"));
    await until(isReady);
    window.drawNow();
    const line = window.picture.lines.find(({ dash }) => dash === "7,5");
    const { track } = window.traffic.findLast(({ heard }) => heard?.type === "preview").heard;
    warnings.push({ isRed: line.colour === "#ff4d4f", text: part("advice").textContent, track });
    const before = window.traffic.length;
    part("go").click();
    await until(() => window.traffic.slice(before).some(({ heard }) => heard?.type === "turn"));
    window.drawNow(TURN_MS);
    await until(() => isReady() || part("controls").hidden);
  }
  return warnings;
}

export const ghost = {
  async "the ghost is red exactly when the car then touches something fixed"(t) {
    const server = await serve(t);
    const host = await connect(t, server.tcp);
    const settings = { frameMs: 300 };
    const page = await openPage(t, server, "", settings);
    const tally = { moves: 0, touches: 0, wrong: [] };
    let seed = 0;
    for (const setup of SETUPS) {
      for (let left = MOVES_IN_EACH; left > 0;) {
        const rules = { players: 1, damage: false, deadline_ms: 0, pace_ms: 0, seed: ++seed };
        const { match } = await host.create({ ...setup, ...rules });
        await page.evaluate((match) => (window.location.hash = `join=${match}`), match);
        await page.evaluate(() => (window.traffic.length = 0));
        await page.click("#garage-submit");
        await untilReady(page, 1);
        const warnings = await page.evaluate(playRandomMoves, { count: left, seed: 7919 * seed });
        const turns = await heard(page, "turn");
        let wasTouching = false;
        warnings.forEach(({ isRed, text, track }, index) => {
          const { events, tracks } = turns[index];
          const own = events.filter(({ car, other }) => [car, other].includes("1"));
          const crashes = own.filter(({ type }) => type === "impact" || type === "kill");
          if (crashes.some(({ other }) => other) || /ram|wreck/.test(text)) return;
          const [free, driven] = [track, tracks[1] ?? []].map((each) =>
            followTrack(ORIGIN, each).at(-1),
          );
          const pushed = Math.hypot(free.x - driven.x, free.y - driven.y);
          const isLeaving = wasTouching && !isRed && pushed < LEAVING_M;
          const touches = crashes.length > 0 || (pushed > ROUNDING_M && !isLeaving);
          wasTouching = touches;
          if (isRed !== touches || text.startsWith("Hits") !== touches)
            tally.wrong.push({ ...setup, seed, turn: index + 1, text, pushed, crashes });
          [tally.moves, tally.touches, left] = [tally.moves + 1, tally.touches + touches, left - 1];
        });
      }
    }
    t.diagnostic(`${tally.moves} moves, ${tally.touches} touches, ${tally.wrong.length} wrong`);
    assert.deepEqual(tally.wrong, []);
    assert.ok(tally.touches > tally.moves / 20 && tally.touches < tally.moves / 2);
  },
};
