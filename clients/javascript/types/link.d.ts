/**
 * A player's link to a server or a fleet, which outlasts any one connection. It reconnects, follows
 * redirects, enters the match again, and repeats what is safe to repeat.
 */
export class Link {
    /** @param {string[]} addresses the first is the next to try @param {LinkOptions} options */
    constructor(addresses: string[], options: LinkOptions);
    /** @type {Welcome | undefined} */
    welcome: Welcome | undefined;
    /** @type {Status} */
    status: Status;
    /** @type {Error | undefined} Why it is closed. */
    failure: Error | undefined;
    /** @returns {string | undefined} */
    get match(): string | undefined;
    /** Connects, and enters the match again. Should that fail for good, the link is closed. */
    recover(): Promise<void>;
    /** @param {Error} failure */
    close(failure: Error): void;
    /** @param {AnyRequest} request @param {AbortSignal} [signal] @returns {Promise<Reply>} */
    request(request: AnyRequest, signal?: AbortSignal): Promise<Reply>;
    #private;
}
export type Status = "online" | "offline" | "closed";
export type AnyRequest = {
    type: string;
    [member: string]: any;
};
export type Session = {
    connection: Connection;
    greeted: Promise<void>;
    entered?: Promise<void>;
};
export type LinkOptions = {
    hello: Omit<HelloRequest, "type">;
    tls?: Tls | undefined;
    patienceMs: number;
    onMessage: (message: Message) => void;
    /**
     * of `status`, or of `match`
     */
    onChange: () => void;
};
import type { Welcome } from "wreckon/protocol";
import type { Reply } from "wreckon/protocol";
import { Connection } from "./connection.js";
import type { HelloRequest } from "wreckon/protocol";
import type { Tls } from "./connection.js";
import type { Message } from "wreckon/protocol";
