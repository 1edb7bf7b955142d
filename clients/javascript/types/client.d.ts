/**
 * @template {keyof protocol.Replies} Type
 * @typedef {Omit<Extract<protocol.Request, {type: Type}>, "type" | "id">} Members
 */
/**
 * @typedef {object} ClientOptions
 * @property {string} [name]
 * @property {string} [token] to come back as the same player
 * @property {string} [key] where the server asks for one
 * @property {import("./connection.js").Tls} [tls] for `HOST:PORT` addresses
 * @property {number} [patienceMs] how long a call rides out trouble; 60 s by default
 * @property {(message: protocol.Message) => void} [onMessage] called once `state` has followed it
 * @property {(status: import("./link.js").Status) => void} [onStatus] also called when `match` is left or lost
 */
/** A player on a server or a fleet, whose `state` follows the match that they are in. */
export class Client {
    /**
     * @param {string | string[]} [addresses] `ws://…` or `wss://…`, or in Node `HOST:PORT`
     * @param {ClientOptions} [options]
     */
    static connect(addresses?: string | string[], options?: ClientOptions): Promise<Client>;
    /** @private @param {string[]} addresses @param {ClientOptions} options */
    private constructor();
    /** The match that was last entered. */
    view: MatchView;
    /** What the server said to the latest `hello`: `player`, `name`, `token` and so on. */
    get welcome(): protocol.Welcome;
    get status(): import("./link.js").Status;
    /** Why the status is `closed`. */
    get failure(): Error | undefined;
    get match(): string | undefined;
    get state(): protocol.State | undefined;
    /** The turn that is open for orders. */
    get turn(): number;
    /** A car's pose at the time `t`, from 0 to 1, of the turn last played.
     * @param {protocol.Id} car @param {number} t */
    pose(car: protocol.Id, t: number): import("./view.js").CarPose | undefined;
    /** Hangs up. A seat stays its player's, who can come back with the token. */
    close(): void;
    /**
     * Any request of the protocol. It gives the reply, or throws Refused.
     * @template {Exclude<keyof protocol.Replies, "hello">} Type
     * @param {Type} type
     * @param {Members<Type>} [members]
     * @param {AbortSignal} [signal] stops it from being sent, or sent again
     * @returns {Promise<protocol.Replies[Type]>}
     */
    request<Type extends Exclude<keyof protocol.Replies, "hello">>(type: Type, members?: Members<Type>, signal?: AbortSignal): Promise<protocol.Replies[Type]>;
    /** @param {Members<"create">} setup */
    create(setup: Members<"create">): Promise<protocol.Created>;
    /** @param {string} match @param {Omit<Members<"join">, "match">} [members] */
    join(match: string, members?: Omit<Members<"join">, "match">): Promise<protocol.Snapshot>;
    /** @param {string} match @param {string} [invite] */
    watch(match: string, invite?: string): Promise<protocol.Snapshot>;
    /** @param {string} setup @param {Omit<Members<"quick_play">, "setup">} [members] */
    quickPlay(setup: string, members?: Omit<Members<"quick_play">, "setup">): Promise<protocol.Snapshot>;
    leave(): Promise<void>;
    /** The match's. It is fetched again only when it has changed. */
    map(): Promise<protocol.GameMap>;
    catalogue(): Promise<protocol.Catalogue>;
    /** Waits for the next message. A spectator calls it until the match is finished. */
    wait(): Promise<void>;
    /** Each turn that awaits your orders, until the match is finished or you leave it. */
    turns(): AsyncGenerator<OpenTurn, void, unknown>;
    #private;
}
/** A turn that awaits orders for `cars`. Where a call names no car, it means the first. */
export class OpenTurn {
    /** @param {Client} client @param {number} number @param {protocol.State} state @param {protocol.Id[]} cars */
    constructor(client: Client, number: number, state: protocol.State, cars: protocol.Id[]);
    number: number;
    state: protocol.State;
    cars: string[];
    /**
     * Where each move leads, in one request.
     * @param {protocol.Move[]} moves
     * @returns {Promise<protocol.MovePreview[]>} none if the turn has gone by
     */
    preview(moves: protocol.Move[], car?: string): Promise<protocol.MovePreview[]>;
    /**
     * The same for the move that the server would make toward these points.
     * @param {protocol.Point[]} via
     * @returns {Promise<protocol.MovePreview | undefined>}
     */
    previewRoute(via: protocol.Point[], car?: string): Promise<protocol.MovePreview | undefined>;
    /**
     * @param {Omit<Members<"orders">, "turn">} orders
     * @returns {Promise<boolean>} false if the turn had gone by: at its deadline, or with these very
     *   orders, whose ack was lost
     */
    order(orders: Omit<Members<"orders">, "turn">): Promise<boolean>;
    #private;
}
export type Members<Type extends keyof protocol.Replies> = Omit<Extract<protocol.Request, {
    type: Type;
}>, "type" | "id">;
export type ClientOptions = {
    name?: string | undefined;
    /**
     * to come back as the same player
     */
    token?: string | undefined;
    /**
     * where the server asks for one
     */
    key?: string | undefined;
    /**
     * for `HOST:PORT` addresses
     */
    tls?: import("./connection.js").Tls | undefined;
    /**
     * how long a call rides out trouble; 60 s by default
     */
    patienceMs?: number | undefined;
    /**
     * called once `state` has followed it
     */
    onMessage?: ((message: protocol.Message) => void) | undefined;
    /**
     * also called when `match` is left or lost
     */
    onStatus?: ((status: import("./link.js").Status) => void) | undefined;
};
import { MatchView } from "./view.js";
import type * as protocol from "wreckon/protocol";
