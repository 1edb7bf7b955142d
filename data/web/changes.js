/** Makes a test of whether its arguments differ from those of its last call, to skip redrawing. */
export function watchForChange() {
  /** @type {unknown[]} */
  let last = [];
  return (/** @type {unknown[]} */ ...values) => {
    const hasChanged = values.some((value, index) => value !== last[index]);
    last = values;
    return hasChanged;
  };
}
