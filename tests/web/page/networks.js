// Keys, restarts, TLS and fleets.
import assert from "node:assert/strict";
import {
  create,
  heard,
  joinNew,
  openPage,
  serveYard,
  shows,
  untilReady,
  untilTurn,
} from "../browser.js";
import {
  connect,
  eventually,
  makeCertificate,
  makeFolder,
  relayTo,
  serve,
  servePostgres,
} from "../harness.js";

export const networks = {
  async "it follows a redirect, and plays on when that node dies"(t) {
    const postgres = await servePostgres(t);
    const nodes = [await serveYard(t, { postgres }), await serveYard(t, { postgres })];
    const { page } = await joinNew(t, { tcp: nodes[0].tcp, http: nodes[1].http });
    await page.click("#go");
    await untilReady(page, 2);
    assert.equal((await heard(page, "redirect")).length, 1);
    await page.keyboard.press("a");
    await nodes[0].kill();
    await page.click("#go");
    await untilTurn(page, 3);
    assert.equal(await page.inputValue("#steer"), "-0.25");
  },

  async "it plays over TLS"(t) {
    const server = await serveYard(t, await makeCertificate(t));
    const origin = `https://localhost:${server.http}/`;
    const page = await openPage(t, { origin }, "", { ignoreHTTPSErrors: true });
    await create(page);
    await page.click("#go");
    await untilTurn(page, 2);
  },

  async "it asks for the key, and sends a Go that was pressed while the server was down"(t) {
    const flags = { key: "open sesame", state: makeFolder(t) };
    const server = await serveYard(t, flags);
    const page = await openPage(t, server);
    await page.fill("#key", "k".repeat(300));
    assert.match(await page.$eval("#key", (field) => field.validationMessage), /at most 256/);
    await page.fill("#key", "wrong");
    await page.press("#key", "Enter");
    await page.locator("#key-wrong").waitFor();
    await page.fill("#key", flags.key);
    await page.press("#key", "Enter");
    await create(page);
    await untilReady(page, 1);

    await server.kill();
    await page.locator("#offline").waitFor();
    await page.click("#go");
    await shows(page, "#go", "Sending");
    await serve(t, { ...flags, paths: server.paths, http: `127.0.0.1:${server.http}` });
    await untilReady(page, 2);
    assert.ok(await page.locator("#offline").isHidden());
  },

  async "a slow match shows each line of chat once, however often the page reconnects"(t) {
    const server = await serveYard(t);
    const relay = await relayTo(t, server.http);
    const setup = { players: 2, deadline_ms: 7_200_000 };
    const { page, host, match } = await joinNew(t, { ...server, http: relay.port }, setup);
    await page.locator("#waiting").waitFor();
    await host.join(match, { name: "bob" });
    await untilReady(page, 1);
    await host.request("chat", { text: "one" });
    await shows(page, "#unread", "1");
    for (const [index, text] of ["two", "one"].entries()) {
      relay.cut();
      await page.locator("#offline").waitFor();
      await host.request("chat", { text });
      relay.mend();
      await shows(page, "#unread", String(index + 2));
    }
    const lines = await page.locator("#chat-lines li").allTextContents();
    assert.deepEqual(lines, ["bob: one", "bob: two", "bob: one"]);
  },

  async "Leave takes effect although it was pressed while disconnected"(t) {
    const server = await serveYard(t);
    const relay = await relayTo(t, server.http);
    const { page, match } = await joinNew(t, { ...server, http: relay.port }, { players: 2 });
    await page.locator("#waiting").waitFor();
    const other = await connect(t, server.tcp);
    await other.join(match);
    await untilReady(page, 1);
    relay.cut();
    await page.locator("#offline").waitFor();
    await page.click("#leave");
    await page.click("#exit [value=leave]");
    await page.locator("#create").waitFor();
    relay.mend();
    await eventually(t, () => other.state.seats[1].left);
  },
};
