/** @typedef {{x: number, y: number, heading: number}} CarPose */
/**
 * Adds up a track's centimetres and milliradians.
 * @param {CarPose} start
 * @param {Track} track
 * @returns {CarPose[]} `start`, and the pose after each tenth of a second
 */
export function followTrack({ x, y, heading }: CarPose, track: Track): CarPose[];
/** A turn that has been played, with the state on each side of it. */
export class PlayedTurn {
    /** @param {State} before @param {Turn} push */
    constructor(before: State, push: Turn);
    number: number;
    before: State;
    /** @type {State} */
    after: State;
    /** @type {GameEvent[]} */
    events: GameEvent[];
    /** @param {Id} car @returns {CarPose[] | undefined} nothing for a car that did not move */
    path(car: Id): CarPose[] | undefined;
    /**
     * @param {Id} car
     * @param {number} t from 0 to 1
     * @returns {CarPose | undefined} nothing for a car that cannot be seen
     */
    pose(car: Id, t: number): CarPose | undefined;
    #private;
}
/** A match as one viewer sees it. Give it every message, live or from a recording. */
export class MatchView {
    /** @type {State | undefined} Each change makes a new one, so an old one can be kept. */
    state: State | undefined;
    /** The turn that is open for orders. */
    turn: number;
    /** @type {PlayedTurn | undefined} The latest since the snapshot. */
    played: PlayedTurn | undefined;
    /** @type {Orders[]} Those for the open turn that the snapshot had. */
    orders: Orders[];
    /** @type {Id[]} The seats that the open turn waits for. */
    awaited: Id[];
    /** @type {number | undefined} The deadline, or a waiting match's start, by `performance.now()`. */
    deadline: number | undefined;
    /** @param {Message} message */
    apply(message: Message): void;
    /**
     * A car's pose at the time `t`, from 0 to 1, of the turn last played.
     * @param {Id} car
     * @param {number} t
     * @returns {CarPose | undefined} nothing for a car that cannot be seen
     */
    pose(car: Id, t: number): CarPose | undefined;
    /** @returns {Id[]} the viewer's cars that the open turn began by waiting for */
    carsToOrder(): Id[];
}
export type CarPose = {
    x: number;
    y: number;
    heading: number;
};
import type { Track } from "wreckon/protocol";
import type { State } from "wreckon/protocol";
import type { GameEvent } from "wreckon/protocol";
import type { Id } from "wreckon/protocol";
import type { Turn } from "wreckon/protocol";
import type { Orders } from "wreckon/protocol";
import type { Message } from "wreckon/protocol";
