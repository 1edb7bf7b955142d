/**
 * @typedef {boolean | Record<string, unknown>} Tls true, or options for Node's `tls.connect`
 * @typedef {{send(text: string): void, close(): void}} Socket
 * @typedef {{onOpen(): void, onText(text: string): void, onClose(why: string): void}} SocketEvents
 * @typedef {{tls?: Tls, onMessage?(message: Message): void, onLost?(): void}} ConnectionOptions
 */
/** The server said no, or the library did on its behalf. */
export class Refused extends Error {
    /**
     * @param {ErrorCode | "replaced" | "kicked" | "closed" | "unsure"} code
     * @param {string} message
     * @param {number} [retryMs]
     */
    constructor(code: ErrorCode | "replaced" | "kicked" | "closed" | "unsure", message: string, retryMs?: number);
    code: "closed" | ErrorCode | "replaced" | "kicked" | "unsure";
    retryMs: number | undefined;
}
/** The connection could not be made, or has ended. */
export class Disconnected extends Error {
}
export function isWebSocket(address: string): boolean;
/** One socket. It pairs requests with their replies, and does not reconnect. */
export class Connection {
    /**
     * @param {string} address `ws://…` or `wss://…`, or in Node `HOST:PORT`
     * @param {ConnectionOptions} [options] `onMessage` gets every message, replies included
     */
    constructor(address: string, options?: ConnectionOptions);
    /**
     * @param {{type: string, [member: string]: unknown}} request
     * @returns {Promise<Reply>} whatever the server answers, an `error` or a `redirect` too
     */
    ask(request: {
        type: string;
        [member: string]: unknown;
    }): Promise<Reply>;
    close(): void;
    #private;
}
/**
 * true, or options for Node's `tls.connect`
 */
export type Tls = boolean | Record<string, unknown>;
export type Socket = {
    send(text: string): void;
    close(): void;
};
export type SocketEvents = {
    onOpen(): void;
    onText(text: string): void;
    onClose(why: string): void;
};
export type ConnectionOptions = {
    tls?: Tls;
    onMessage?(message: Message): void;
    onLost?(): void;
};
import type { ErrorCode } from "wreckon/protocol";
import type { Reply } from "wreckon/protocol";
import type { Message } from "wreckon/protocol";
