// Turns a mouse, a wheel and fingers into taps, drags and zooms.

const SLOP_PX = { mouse: 5, finger: 12 };
const WHEEL_PX_PER_E = 600;

/**
 * @typedef {object} Handlers
 * @property {(left: number, top: number) => (left: number, top: number) => void} press gives a drag's handler
 * @property {(event: PointerEvent) => void} tap
 * @property {(factor: number, left: number, top: number) => void} zoom
 */

/** @param {HTMLElement} element which fills the window @param {Handlers} handlers */
export function followGestures(element, { press, tap, zoom }) {
  /** @type {Map<number, PointerEvent>} Where each finger last was. */
  const pointers = new Map();
  /** @type {{start: PointerEvent, drag: ReturnType<Handlers["press"]>, hasMoved: boolean} | undefined} */
  let stroke;

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    // A second finger makes it a pinch, until both have lifted.
    stroke =
      pointers.size === 1
        ? { start: event, drag: press(event.x, event.y), hasMoved: false }
        : undefined;
  };
  element.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((each) => each !== last);
    pointers.set(event.pointerId, event);
    if (other) {
      const factor = Math.max(1, gap(event, other)) / Math.max(1, gap(last, other));
      zoom(factor, other.x, other.y);
    } else if (stroke) {
      stroke.hasMoved ||=
        gap(event, stroke.start) > SLOP_PX[event.pointerType === "mouse" ? "mouse" : "finger"];
      if (stroke.hasMoved) stroke.drag(event.x, event.y);
    }
  };
  element.onpointerup = element.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (event.type === "pointerup" && stroke && !stroke.hasMoved) tap(stroke.start);
    stroke = undefined;
  };
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / WHEEL_PX_PER_E), event.x, event.y);
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {PointerEvent} a @param {PointerEvent} b */
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
