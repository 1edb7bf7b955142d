// The browser page, in headless Chromium against the real server. Its suites share one browser.
import { after, describe, it } from "node:test";
import { closeBrowser, options } from "./browser.js";
import { designing } from "./page/designing.js";
import { ghost } from "./page/ghost.js";
import { networks } from "./page/networks.js";
import { orders } from "./page/orders.js";
import { phone } from "./page/phone.js";
import { seats } from "./page/seats.js";

after(closeBrowser);

// Most of a test's time goes in waiting for a server or a timer.
describe("the page", { concurrency: 3 }, () => {
  for (const suite of [networks, ghost, orders, seats, phone, designing]) {
    for (const [name, run] of Object.entries(suite)) it(name, options, run);
  }
});
