// Playing a seat with the keys, the pointer and the controls panel.
/** @import { Point } from "wreckon/protocol" */
/** @import { Picture } from "../draw/paint.js" */
/** @import { Stage } from "../draw/stage.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Squad } from "./squad.js" */
import { input, onGameKey, part, singleClick } from "../dom.js";
import { clamp, distance } from "../numbers.js";
import { showControls } from "./controls.js";
import { drawPlans, drawRoutes } from "./ghost.js";

const KEY_STEP = 0.25;
const FINE_KEY_STEP = 0.05;
const GRAB_PX = 34;
/** @type {Record<string, Point | undefined>} Steer and throttle, by the key's place. */
const NUDGES = {
  ArrowLeft: [1, 0],
  KeyA: [1, 0],
  ArrowRight: [-1, 0],
  KeyD: [-1, 0],
  ArrowUp: [0, 1],
  KeyW: [0, 1],
  ArrowDown: [0, -1],
  KeyS: [0, -1],
};

export class SeatInput {
  /** Whether a plain click or tap adds a point to the route. */
  #isRouting = false;
  /** @type {{car?: string, turn?: number}} What the camera was last sent to. */
  #shown = {};
  #squad;
  #stage;

  /** @param {Squad} squad @param {Stage} stage @param {AbortSignal} signal ends its use of the page */
  constructor(squad, stage, signal) {
    this.#squad = squad;
    this.#stage = stage;
    squad.onChange = () => signal.aborted || this.#show();
    onGameKey((event) => this.#press(event), signal);
    // The slider's left is the car's left, which is positive steer.
    input("steer").oninput = input("throttle").oninput = () =>
      this.#plan?.drive({
        steer: 0 - input("steer").valueAsNumber,
        throttle: input("throttle").valueAsNumber,
      });
    part("go").onclick = singleClick(() => this.#go());
    part("route").onclick = () => this.#toggleRouting();
    signal.addEventListener("abort", () => (part("controls").hidden = true));
  }

  /** The plan in hand. To act on it brings its car back on show, if the player has looked at another. */
  get #plan() {
    const { plan } = this.#squad;
    if (plan && this.#stage.chosen !== plan.car) this.#stage.follow(plan.car);
    return plan;
  }

  /** @param {string} car which the viewer has picked */
  pick(car) {
    const plan = this.#squad.plans.find((each) => each.car === car);
    if (plan) this.#squad.choose(plan);
  }

  /** @param {Point} point */
  grab(point) {
    const { plan, isOnShow } = this.#squad;
    if (!plan?.preview || !isOnShow || plan.isCruising || this.#isRouting) return undefined;
    const reach = Math.max(GRAB_PX / this.#stage.camera.scale, 3);
    if (distance(point, plan.preview.end) > reach) return undefined;
    return (/** @type {Point} */ to) => this.#steerToward(to);
  }

  /** @param {Point} point @param {string | undefined} car @param {PointerEvent} event */
  click(point, car, event) {
    const { plan, plans } = this.#squad;
    if (!plan) return false;
    const shots = plan.shots.filter((shot) => car && shot.target === car);
    if (event.shiftKey || this.#isRouting) {
      this.#plan?.addPoint(point);
    } else if (plans.some((other) => other.car === car && other !== plan)) {
      return false;
    } else if (shots.length > 0) {
      const holdFire = shots.every((shot) => plan.takes(shot));
      for (const shot of shots) this.#plan?.aim(shot.weapon, holdFire ? undefined : shot);
    } else {
      this.#steerToward(point);
    }
    return true;
  }

  /** @param {Picture} picture */
  draw(picture) {
    const { plan, plans, view, isOnShow } = this.#squad;
    if (!plan || !view.state || picture.frame.number < view.turn - 2) return;
    drawRoutes(picture, plans);
    if (isOnShow) drawPlans(picture, view.state, plans, plan);
  }

  /** @param {Point} point */
  #steerToward(point) {
    const reach = this.#squad.plan?.reach;
    if (reach) this.#plan?.drive(reach.moveToward(point));
  }

  #go() {
    const plan = this.#plan;
    this.#isRouting = false;
    if (plan?.isCruising) plan.drive(plan.draft.move);
    else this.#squad.go();
    this.#show();
  }

  #toggleRouting() {
    this.#isRouting = !this.#isRouting;
    this.#show();
  }

  /** Steps a weapon through its targets, best first, and then holds fire. @param {Plan} plan @param {number} weapon */
  #cycle(plan, weapon) {
    const shots = plan.shots.filter((shot) => shot.weapon === weapon);
    shots.sort((a, b) => b.chance - a.chance);
    this.#plan?.aim(weapon, shots[shots.findIndex((shot) => plan.takes(shot)) + 1]);
  }

  /** @param {KeyboardEvent} event */
  #press({ code, key, shiftKey, repeat }) {
    const { plan, plans } = this.#squad;
    if (!plan) return false;
    const { move } = plan.draft;
    const nudge = NUDGES[code];
    if (nudge) {
      const step = shiftKey ? FINE_KEY_STEP : KEY_STEP;
      /** @param {number} value @param {number} way */
      const nudged = (value, way) => clamp(Math.round(1000 * (value + step * way)) / 1000, -1, 1);
      this.#plan?.drive({
        steer: nudged(move.steer, nudge[0]),
        throttle: nudged(move.throttle, nudge[1]),
      });
    } else if (code === "KeyC") {
      this.#plan?.drive({ ...move, steer: 0 });
    } else if (code === "KeyR") {
      this.#toggleRouting();
    } else if (code === "KeyN") {
      this.#squad.choose(plans[(plans.indexOf(plan) + 1) % plans.length]);
    } else if (/^Digit[1-9]$/.test(code)) {
      this.#cycle(plan, Number(code.at(-1)) - 1);
    } else if (key === " " || key === "Enter") {
      if (!repeat) this.#go();
    } else {
      return false;
    }
    return true;
  }

  #show() {
    const { plan, view } = this.#squad;
    const isNewTurn = view.turn !== this.#shown.turn && !plan?.isCruising;
    const isElsewhere = isNewTurn && this.#stage.chosen !== plan?.car;
    if (plan && (plan.car !== this.#shown.car || isElsewhere)) this.#stage.follow(plan.car);
    this.#shown = { car: plan?.car, turn: view.turn };
    showControls(this.#squad, this.#isRouting, (each, weapon) => this.#cycle(each, weapon));
  }
}
