// A message to a line, over TCP or TLS. Only Node loads this file.
/** @import { Socket, SocketEvents, Tls } from "./connection.js" */
import net from "node:net";
import readline from "node:readline";
import tls from "node:tls";

/**
 * @param {string} address HOST:PORT
 * @param {Tls | undefined} security
 * @param {SocketEvents} events
 * @returns {Socket}
 */
export function openTcp(address, security, { onOpen, onText, onClose }) {
  const url = new URL(`tcp://${address}`);
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ""), Number(url.port)];
  const servername = net.isIP(host) ? undefined : host;
  const socket = security
    ? tls.connect({ host, port, servername, ...(security === true ? {} : security) }, onOpen)
    : net.connect({ host, port }, onOpen);
  socket.setNoDelay();
  socket.on("close", () => onClose("closed"));
  readline
    .createInterface({ input: socket })
    .on("line", onText)
    .on("error", (error) => onClose(error.message || error.code));
  socket.on("error", () => {}); // readline reports it, but stops listening once the input ends
  return { send: (text) => socket.write(`${text}\n`), close: () => socket.destroy() };
}
