// Runs the real program, and what its tests need around it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client } from "wreckon";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = process.env.TESTED_PROGRAM ?? path.join(ROOT, "build/release/wreckon");

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(WRECKON_|NOTIFY_SOCKET|WATCHDOG_)/.test(name)),
);
const linesOf = (input) => readline.createInterface({ input })[Symbol.asyncIterator]();

export const execute = promisify(execFile);
export const run = (...args) => execute(PROGRAM, args, { env });

/** A folder that lasts as long as the test. */
export function makeFolder(test) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "wreckon-"));
  test.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** `wreckon serve` on free loopback ports. `flags` replace the defaults. */
export async function serve(test, flags = {}) {
  const journal = flags.postgres ? {} : { state: "none" };
  const all = { listen: "127.0.0.1:0", http: "127.0.0.1:0", ...journal, ...flags };
  const args = Object.entries(all).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [`--${name}`, value],
  );
  const child = spawn(PROGRAM, ["serve", ...args], { env, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const closed = once(child, "close");
  const kill = () => (child.kill("SIGKILL"), closed);
  test.after(kill);
  const { value } = await linesOf(child.stdout).next();
  if (!value) throw new Error(`the server did not start: ${await closed} ${log}`);
  return { ...JSON.parse(value), kill };
}

/** A new database, on a PostgreSQL server of its own. Gives its URL. */
export async function servePostgres(test) {
  const script = path.join(ROOT, "tests/system/postgres.py");
  const child = spawn("python3", [script], { env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  test.after(() => (child.stdin.end(), closed));
  child.stdin.write("\n");
  const { value } = await linesOf(child.stdout).next();
  if (!value) throw new Error("PostgreSQL did not start");
  return value;
}

/** A player who is closed when the test ends. */
export async function connect(test, port, options) {
  const client = await Client.connect(`127.0.0.1:${port}`, options);
  test.after(() => client.close());
  return client;
}

/** A certificate for localhost, as the server's flags. */
export async function makeCertificate(test) {
  const cwd = makeFolder(test);
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem";
  const name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost";
  await execute("openssl", `req -x509 -out certificate.pem ${key} ${name}`.split(" "), { cwd });
  return { "tls-cert": path.join(cwd, "certificate.pem"), "tls-key": path.join(cwd, "key.pem") };
}

/**
 * A network between clients and a port. It holds bytes for `delayMs` each way, breaks at the first
 * answer that contains `breakAt`, and passes nothing between `cut()` and `mend()`.
 */
export async function relayTo(test, port, delayMs = 0) {
  const sockets = new Set();
  let isCut = false;
  const listener = net.createServer({ noDelay: true }, (client) => {
    if (isCut) return client.destroy();
    const server = net.connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(from);
      from.on("error", () => {});
      from.on("close", () => setTimeout(() => to.destroy(), delayMs));
      from.on("data", (bytes) => {
        if (from === server && relay.breakAt && bytes.includes(relay.breakAt)) {
          relay.breakAt = undefined;
          from.destroy();
        } else {
          setTimeout(() => to.write(bytes), delayMs);
        }
      });
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const relay = {
    port: listener.address().port,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
  };
  test.after(() => (relay.cut(), listener.close()));
  return relay;
}

/** Gives the first truthy answer. The test's own time limit bounds the wait. */
export async function eventually(test, question) {
  for (;;) {
    const answer = await question();
    if (answer) return answer;
    await sleep(20, undefined, { signal: test.signal });
  }
}
