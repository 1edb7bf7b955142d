/** @import { Move, MovePreview, Point } from "wreckon/protocol" */
import { lerp } from "../numbers.js";

const STEERS = [-1, -0.5, 0, 0.5, 1];
const THROTTLES = [-1, 0, 1];
const SEARCH_STEPS = 40;
/** Metres that a move's size counts for, so the gentlest of several equal moves is chosen. */
const EFFORT_M = 0.02;

/** Where a car can be after this turn, worked out from a few previews. */
export class Reach {
  /** Those to preview. */
  static MOVES = THROTTLES.flatMap((throttle) => STEERS.map((steer) => ({ steer, throttle })));

  /** @type {Point[][]} By throttle, then by steer. */
  #ends;

  /** @param {MovePreview[]} previews */
  constructor(previews) {
    this.#ends = THROTTLES.map((_, row) =>
      previews
        .slice(row * STEERS.length, (row + 1) * STEERS.length)
        .map(({ end }) => [end[0], end[1]]),
    );
  }

  get outline() {
    const [braking, coasting, driving] = this.#ends;
    return [...braking, coasting[STEERS.length - 1], ...[...driving].reverse(), coasting[0]];
  }

  /** The move that ends nearest to a point. @param {Point} point @returns {Required<Move>} */
  moveToward([x, y]) {
    let best = { steer: 0, throttle: 0 };
    let leastCost = Infinity;
    for (let i = -SEARCH_STEPS; i <= SEARCH_STEPS; i++) {
      for (let j = -SEARCH_STEPS; j <= SEARCH_STEPS; j++) {
        const move = { steer: i / SEARCH_STEPS, throttle: j / SEARCH_STEPS };
        const [endX, endY] = this.#endOf(move);
        const cost =
          Math.hypot(endX - x, endY - y) + EFFORT_M * Math.hypot(move.steer, move.throttle);
        if (cost < leastCost) [best, leastCost] = [move, cost];
      }
    }
    return best;
  }

  /** @param {Required<Move>} move */
  #endOf({ steer, throttle }) {
    const [column, across] = cellOf(steer, STEERS.length);
    const [row, along] = cellOf(throttle, THROTTLES.length);
    return [0, 1].map((axis) => {
      /** @param {Point[]} ends */
      const steered = (ends) => lerp(ends[column][axis], ends[column + 1][axis], across);
      return lerp(steered(this.#ends[row]), steered(this.#ends[row + 1]), along);
    });
  }
}

/** The sample at or below a control's value, and how far it is on to the next.
 * @param {number} control @param {number} samples */
function cellOf(control, samples) {
  const place = ((control + 1) / 2) * (samples - 1);
  const cell = Math.min(Math.floor(place), samples - 2);
  return [cell, place - cell];
}
