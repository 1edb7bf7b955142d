// Nobody is left waiting or locked out.
/* global document */
import assert from "node:assert/strict";
import {
  create,
  drawn,
  heard,
  joinNew,
  openPage,
  originOf,
  sent,
  serveYard,
  shows,
  until,
  untilReady,
  untilTurn,
} from "../browser.js";
import { connect, eventually, serve } from "../harness.js";

export const seats = {
  async "a link offers a name, a team and a car, and the table plays, chats and plays again"(t) {
    const server = await serveYard(t);
    const host = await openPage(t, server);
    await host.fill("#name", "x".repeat(65));
    assert.match(await host.$eval("#name", (field) => field.validationMessage), /64 characters/);
    await host.fill("#name", "ann");
    await create(host, { cars: 8, players: 4, teams: 2, turns: 1, private: true });
    await host.locator("#start").waitFor();

    const name = "<script>alert(1)</script>";
    const guest = await openPage(t, server, new URL(await host.inputValue("#invitation")).hash);
    await guest.fill("#garage-name", name);
    await guest.selectOption("#garage-team", "1");
    await guest.click("#garage-chassis [data-key=heavy]");
    await guest.selectOption("#garage-mounts [data-key='roof 0'] select", "turret");
    await shows(guest, "#garage-problem", "more than the budget");
    for (const mount of ["left", "right", "front"])
      await guest.selectOption(`#garage-mounts [data-key='${mount} 0'] select`, "");
    await guest.click("#garage-submit");
    await shows(host, "#seats li", `${name}heavy · team 1`);
    await shows(guest, "#start-note", "ann can start it sooner");
    assert.ok(await guest.locator("#start").isHidden());
    assert.equal(await host.locator("script").count(), 1);

    await host.click("#start");
    await shows(guest, "#weapons", "turret");
    await guest.click("#talk");
    await guest.selectOption("#chat-to", "team");
    await guest.fill("#chat-text", "<b>was</b> ready");
    await guest.press("#chat-text", "Enter");
    await shows(host, "#unread", "1");
    await host.click("#talk");
    await shows(host, "#chat-lines", `${name} (team): <b>was</b> ready`);

    await host.click("#go");
    await shows(host, "#advice", `Waiting for ${name}`);
    await host.keyboard.press("d");
    await eventually(t, async () => (await heard(host, "ack")).length === 2);
    await guest.click("#go");
    await shows(host, "#result-fates", /came \d\w\w of 8|shared \d\w\w place/);
    await host.click("#rematch");
    await shows(host, "#seats", "yet to come");
    await guest.click("#rematch:has-text('Join the rematch')");
    await shows(guest, "#seats", "you · heavy");
  },

  async "a team's win names every winner"(t) {
    const entries = [2, 1, 1, 1, 1].map((team) => ({ team }));
    const { page } = await joinNew(t, await serveYard(t), { cars: 5, entries, spectators: true });
    await untilReady(page, 1);
    const link = page.url();
    await page.click("#leave");
    await page.click("#exit-resign");
    await page.locator("#create").waitFor();
    await page.goto(link);
    await shows(page, "#result-winners", /team 1: \w+ \d, \w+ \d, \w+ \d and \w+ \d\./);
  },

  async "a closed tab shows as gone, and its link or Resume gives the same seat back"(t) {
    const server = await serveYard(t);
    const { page: ann, match } = await joinNew(t, server, { players: 2, private: false });
    await ann.locator("#waiting").waitFor();
    let bob = await openPage(t, server, `#join=${match}`);
    await bob.fill("#garage-name", "bob");
    await bob.click("#garage-submit");
    await ann.click("#go");
    await shows(ann, "#standings .awaited", "thinking");
    const browser = bob.context();
    await bob.close();
    await shows(ann, "#advice", "bob (gone)");
    await shows(ann, "#standings .gone", "gone");

    bob = await browser.newPage();
    await bob.goto(`${originOf(server)}#join=${match}`);
    await untilReady(bob, 1);
    const second = await browser.newPage();
    await second.goto(originOf(server));
    await shows(bob, "#offline", "another tab");
    await second.click("#own-matches a:has-text('Resume')");
    await second.click("#go");
    await untilTurn(ann, 2);

    await bob.click("#be-another");
    await shows(bob, "#toasts", "you are watching");
    await untilReady(second, 2);
  },

  async "a slow match waits, says whose turn it is, and shows the turns that were missed"(t) {
    const server = await serveYard(t);
    const setup = { players: 2, deadline_ms: 7_200_000 };
    const { page, host, match } = await joinNew(t, server, setup, { speed: 0.05 });
    await page.locator("#waiting").waitFor();
    await host.join(match, { name: "bob" });
    await shows(page, "#deadline", /119 min|2 h/);
    await page.click("#go");
    await shows(page, "#go", "Sent");
    await page.click("#leave");
    await page.click("#exit [value=step_out]");
    await shows(page, "#own-matches", "Waiting for bob");
    await page.focus("#own-matches a");
    await host.request("chat", { text: "your move" });
    await host.request("orders", { turn: 1 });
    await shows(page, "#own-matches", "Your turn");
    await page.keyboard.press("Enter"); // the row has changed, and its link still has the focus
    await shows(page, "#unread", "1");
    await page.click("#recap:has-text('the 1 turn that you missed')");
    await untilTurn(page, 1);
    await page.click("#recap:has-text('Skip')");
    await untilReady(page, 2);
  },

  async "a name for a match works as a link, and a dead link does not trap Back"(t) {
    const server = await serve(t, { demo: true });
    const page = await openPage(t, server, "#watch=demo");
    await shows(page, "#guidance", /(Checkpoint \d+ of \d+|Finish line): \d+ m/);
    await page.evaluate(() => (document.location.hash = "join=nowhere"));
    await shows(page, "#toasts", "That match is over, or the link is wrong.");
    await page.locator("#create").waitFor();
    await page.goBack();
    await until(page, () => document.location.hash.startsWith("#watch=demo-"));
    await page.locator("#standings li").first().waitFor();
  },

  async "quick play seats a player in their own car, and a scripted mode shows its parts"(t) {
    const server = await serve(t);
    const page = await openPage(t, server);
    await page.click("#own-car");
    await page.click("#garage-chassis [data-key=heavy]");
    await page.click("#garage-submit");
    await page.dblclick("#quick-play [data-key=duel]");
    await page.locator("#waiting").waitFor();
    await (await connect(t, server.tcp)).quickPlay("duel");
    await shows(page, "#weapons", "rocket");
    assert.equal((await sent(page, "quick_play")).length, 1);

    await page.goBack();
    await page.click("#maps [data-key=flag]");
    await create(page, { map: "flag", cars: 4, "option captures": 2 });
    await untilReady(page, 1);
    assert.deepEqual((await sent(page, "create"))[0].options, { captures: 2 });
    await shows(page, "#objective", /flag/);
    await shows(page, "#scores", /team 1: 0/);
    await drawn(page, "flag");
    await drawn(page, "base 1");
  },
};
