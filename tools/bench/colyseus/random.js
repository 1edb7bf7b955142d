/**
 * Repeatable numbers in [0, 1), from a linear congruential generator.
 * @param {number} seed
 * @returns {() => number}
 */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
