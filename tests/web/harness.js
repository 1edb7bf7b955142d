// Runs the real program, and talks to it over TCP.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = process.env.TESTED_PROGRAM ?? path.join(ROOT, "build/release/wreckon");
const PUSHES = ["turn", "update", "notice", "decisions"];

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(WRECKON_|NOTIFY_SOCKET|WATCHDOG_)/.test(name)),
);
const linesOf = (input) => readline.createInterface({ input })[Symbol.asyncIterator]();

export const run = (...args) => promisify(execFile)(PROGRAM, args, { env });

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
  const args = Object.entries(all).flatMap(([name, value]) => [`--${name}`, value]);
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

/** `onSend` and `onReceive` see all traffic. */
export function connect(test, port, { onSend = () => {}, onReceive = () => {} } = {}) {
  const socket = net.connect({ port, host: "127.0.0.1", noDelay: true });
  test.after(() => socket.destroy());
  const lines = linesOf(socket);
  const receive = async () => {
    const message = JSON.parse((await lines.next()).value);
    onReceive(message);
    return message;
  };
  const ask = async (request) => {
    onSend(request);
    socket.write(`${JSON.stringify(request)}\n`);
    for (;;) {
      const message = await receive();
      if (!PUSHES.includes(message.type)) return message;
    }
  };
  return { ask, receive };
}
