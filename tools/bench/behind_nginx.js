// The page and the Python example play through a real nginx, with TLS and its default time-outs,
// after two idle minutes. It needs Debian's nginx-light, libnginx-mod-stream and chromium.
//
//   node --test tools/bench/behind_nginx.js
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { ROOT, execute, makeFolder, run, serve } from "../../tests/web/harness.js";

const IDLE_MS = 125_000;

/** @returns {Promise<number>} */
async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/**
 * The configuration is the one in docs/operations.md. nginx connects from an address of its own.
 * @param {import("node:test").TestContext} t
 * @param {string} folder
 * @param {{tcp: number, http: number}} server
 */
async function startNginx(t, folder, server) {
  const ports = { tcp: await freePort(), http: await freePort() };
  const tls = `ssl_certificate ${folder}/certificate.pem; ssl_certificate_key ${folder}/key.pem;`;
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  fs.writeFileSync(
    path.join(folder, "nginx.conf"),
    `load_module /usr/lib/nginx/modules/ngx_stream_module.so;
    daemon off; master_process off; pid ${folder}/nginx.pid; events {}
    http {
      access_log off; ${temporary.map((kind) => `${kind}_temp_path ${folder};`).join(" ")}
      server {
        listen 127.0.0.1:${ports.http} ssl; ${tls}
        location / {
          proxy_pass http://127.0.0.1:${server.http};
          proxy_bind 127.0.0.2;
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection upgrade;
          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
      }
    }
    stream {
      server {
        listen 127.0.0.1:${ports.tcp} ssl; ${tls}
        proxy_pass 127.0.0.1:${server.tcp};
        proxy_bind 127.0.0.2;
        proxy_protocol on;
      }
    }`,
  );
  const args = ["-p", folder, "-e", "stderr", "-c", "nginx.conf"];
  const nginx = spawn("/usr/sbin/nginx", args, { stdio: "inherit" });
  t.after(() => nginx.kill());
  while (!fs.existsSync(path.join(folder, "nginx.pid"))) await sleep(50);
  return ports;
}

test("the page and the example play on after two idle minutes", { timeout: 600_000 }, async (t) => {
  const folder = makeFolder(t);
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem";
  const name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost";
  await execute("openssl", `${request} ${name}`.split(" "), { cwd: folder });
  const admin = ["--admin", `127.0.0.1:${await freePort()}`, "--admin-key", "trial"];
  const server = await serve(t, {
    "trusted-proxy": "127.0.0.2",
    "proxy-protocol": "listen",
    admin: admin[1],
    "admin-key": admin[3],
  });
  const proxy = await startNginx(t, folder, server);

  // The example waits for the page's orders, so neither has anything to hear.
  const setup = JSON.stringify({ players: 2, cars: 2, turns: 3, damage: false, deadline_ms: 0 });
  const bot = execute(
    path.join(ROOT, "examples/bot.py"),
    ["--tls", "--server", `localhost:${proxy.tcp}`, "--create", "arena", "--setup", setup],
    { env: { ...process.env, SSL_CERT_FILE: path.join(folder, "certificate.pem") } },
  );
  t.after(() => bot.child.kill());
  const match = String(await once(bot.child.stderr, "data")).match(/created match (\w+)/)[1];

  const args = ["gpu", "quic", "background-networking", "component-update", "sync"];
  const browser = await chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: args.map((feature) => `--disable-${feature}`),
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  // With no GPU, sixty pictures a second would take a whole core.
  await page.addInitScript(() => {
    globalThis.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 1000);
    globalThis.cancelAnimationFrame = (timer) => clearTimeout(timer);
  });
  /** @param {number} turn */
  const untilTurn = (turn) =>
    page.locator("#turn", { hasText: new RegExp(`^${turn}$`) }).waitFor({ timeout: 90_000 });
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket));
  await page.goto(`https://localhost:${proxy.http}/#join=${match}`);
  await page.click("#garage-submit");
  await untilTurn(1);
  // The page sends pings of its own, so only a bare WebSocket shows that the server's are enough.
  await page.evaluate(async () => {
    const bare = (globalThis.bare = new WebSocket(`wss://${globalThis.location.host}/ws`));
    await new Promise((resolve) => (bare.onopen = resolve));
    bare.send(JSON.stringify({ type: "hello" }));
  });
  const socketsBefore = sockets.length;

  await sleep(IDLE_MS);
  assert.ok(await page.evaluate(() => globalThis.bare.readyState === WebSocket.OPEN));
  for (const turn of [1, 2, 3]) {
    await untilTurn(turn);
    await page.locator("#go:enabled").click();
  }
  assert.equal(JSON.parse((await bot).stdout).reason, "turn_limit");
  assert.equal(sockets.length, socketsBefore, "the page had to connect again");
  const [row] = JSON.parse((await run("admin", "list", ...admin)).stdout).matches;
  assert.match(row.owner, /^local:/);
});
