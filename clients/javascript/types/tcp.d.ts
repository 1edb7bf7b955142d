/**
 * @param {string} address HOST:PORT
 * @param {Tls | undefined} security
 * @param {SocketEvents} events
 * @returns {Socket}
 */
export function openTcp(address: string, security: Tls | undefined, { onOpen, onText, onClose }: SocketEvents): Socket;
import type { Tls } from "./connection.js";
import type { SocketEvents } from "./connection.js";
import type { Socket } from "./connection.js";
