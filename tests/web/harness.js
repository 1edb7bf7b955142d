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
  const journal = flags.nats ? { "keep-mb": "256" } : { state: "none" };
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

/** One NATS server on a free loopback port. Gives its URL. */
export async function serveNats(test) {
  // Debian puts it in /usr/sbin, which is not on a user's PATH.
  const options = {
    env: { ...env, PATH: `${env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", "pipe"],
  };
  const args = ["--jetstream", "--addr=127.0.0.1", "--port=-1", `--store_dir=${makeFolder(test)}`];
  const child = spawn("nats-server", args, options);
  test.after(() => child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", () => reject(new Error("NATS did not start")));
    readline.createInterface({ input: child.stderr }).on("line", (line) => {
      const address = line.match(/client connections on (\S+)/)?.[1];
      if (address) resolve(`nats://${address}`);
    });
  });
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
