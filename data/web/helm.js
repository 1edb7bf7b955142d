// Playing a seat: the controls panel, the keys and the pointer.
/** @import { Live } from "./live.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Orders, Point, State } from "./types.js" */
import { find, input, isForGame, make, part, spaced, toast } from "./dom.js";
import { drawPlans, percent } from "./ghost.js";
import { nameOf } from "./paint.js";
import { Plan } from "./plan.js";
import { clamp } from "./timeline.js";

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

export class Helm {
  /** @type {Plan[]} */
  #plans = [];
  /** @type {Plan | undefined} */
  #plan;
  /** @type {State | undefined} */
  #state;
  #turn = 0;
  #live;

  /** @param {Live} live @param {AbortSignal} signal ends the helm's hold on the page */
  constructor(live, signal) {
    this.#live = live;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // The slider's left is the car's left, which is positive steer.
    input("steer").oninput = input("throttle").oninput = () =>
      this.#plan?.drive({
        steer: -input("steer").valueAsNumber,
        throttle: input("throttle").valueAsNumber,
      });
    part("go").onclick = () => void this.#commit();
    signal.addEventListener("abort", () => this.#choose(undefined));
  }

  /** Starts from last turn's controls and targets.
   * @param {State} state @param {number} turn @param {Orders[]} accepted */
  open(state, turn, accepted) {
    [this.#state, this.#turn] = [state, turn];
    const own = state.phase === "running" ? (state.you?.cars ?? []) : [];
    this.#plans = own
      .filter((car) => state.cars[car]?.status === "active")
      .map((car) => {
        const last = this.#plans.find((plan) => plan.car === car);
        const sent = accepted.find((orders) => orders.car === car);
        const orders = sent ?? {
          car,
          move: last?.move ?? { steer: 0, throttle: 1 },
          via: state.you?.via[car],
          fire: last?.fire.filter((shot) => shot.target) ?? [],
        };
        return Object.assign(new Plan(this.#live.connection, orders, () => this.#show()), {
          sent: !!sent,
        });
      });
    this.#choose(this.#plans.find((plan) => !plan.sent) ?? this.#plans[0]);
  }

  /** @param {Point} point */
  grab(point) {
    const plan = this.#plan;
    if (!plan?.preview) return undefined;
    const [x, y] = plan.preview.end;
    const reach = Math.max(GRAB_PX / this.#live.stage.camera.scale, 3);
    if (Math.hypot(point[0] - x, point[1] - y) > reach) return undefined;
    return (/** @type {Point} */ to) => plan.reach && plan.drive(plan.reach.moveToward(to));
  }

  /** @param {Point} point @param {string | undefined} car @param {PointerEvent} event */
  click(point, car, event) {
    const plan = this.#plan;
    if (!plan) return false;
    const teamMate = this.#plans.find((other) => other.car === car && other !== plan);
    const shots = plan.shots.filter((shot) => car && shot.target === car);
    if (event.shiftKey) {
      plan.route([...plan.via, point]);
    } else if (teamMate) {
      this.#choose(teamMate);
    } else if (shots.length > 0) {
      const holdFire = shots.every((shot) => plan.takes(shot));
      for (const shot of shots) plan.aim(shot.weapon, holdFire ? undefined : shot);
    } else if (plan.reach) {
      plan.drive(plan.reach.moveToward(point));
    }
    return true;
  }

  /** @param {Picture} picture */
  draw(picture) {
    const [plan, state] = [this.#plan, this.#state];
    if (!plan || !state || picture.timeline.clock < picture.timeline.end) return;
    drawPlans(picture, state, this.#plans, plan);
  }

  /** @param {Plan | undefined} plan */
  #choose(plan) {
    if (plan && plan.car !== this.#plan?.car) this.#live.stage.follow(plan.car);
    this.#plan = plan;
    void plan?.survey();
    this.#show();
  }

  /** Turns do not wait for a car that is keeping to a route. @param {Plan} plan */
  #isCruising(plan) {
    return plan.via === this.#state?.you?.via[plan.car];
  }

  async #commit() {
    const plan = this.#plan;
    if (!plan || plan.sent) return;
    if (this.#isCruising(plan)) plan.drive(plan.move);
    plan.sent = true;
    this.#choose(this.#plans.find((other) => !other.sent) ?? plan);
    try {
      await this.#live.connection.request({ type: "orders", turn: this.#turn, ...plan.orders });
    } catch (error) {
      plan.sent = false;
      this.#show();
      toast(error);
    }
  }

  /** Steps a weapon through its targets, best first, and then holds fire. @param {number} weapon */
  #cycle(weapon) {
    const plan = this.#plan;
    if (!plan) return;
    const shots = plan.shots.filter((shot) => shot.weapon === weapon);
    shots.sort((a, b) => (b.chance ?? 0) - (a.chance ?? 0));
    plan.aim(weapon, shots[shots.findIndex((shot) => plan.takes(shot)) + 1]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const plan = this.#plan;
    if (!plan || !isForGame(event)) return;
    const nudge = NUDGES[event.code];
    if (nudge) {
      const step = event.shiftKey ? FINE_KEY_STEP : KEY_STEP;
      plan.drive({
        steer: clamp(plan.move.steer + step * nudge[0], -1, 1),
        throttle: clamp(plan.move.throttle + step * nudge[1], -1, 1),
      });
    } else if (event.code === "KeyC") {
      plan.drive({ ...plan.move, steer: 0 });
    } else if (event.code === "KeyN") {
      this.#choose(this.#plans[(this.#plans.indexOf(plan) + 1) % this.#plans.length]);
    } else if (/^Digit[1-9]$/.test(event.code)) {
      this.#cycle(Number(event.code.at(-1)) - 1);
    } else if (
      event.code === "Space" ||
      (event.key === "Enter" && event.target === document.body)
    ) {
      void this.#commit();
    } else {
      return;
    }
    event.preventDefault();
  }

  #show() {
    const [plan, state] = [this.#plan, this.#state];
    part("helm").hidden = !plan;
    if (!plan || !state) return;
    input("steer").valueAsNumber = -plan.move.steer;
    input("throttle").valueAsNumber = plan.move.throttle;
    part("helm").classList.toggle("routed", plan.via.length > 0);
    const go = find("go", HTMLButtonElement);
    go.disabled = plan.sent;
    go.textContent = plan.sent ? "Waiting" : this.#isCruising(plan) ? "Take over" : "Go";

    const buttons = state.cars[plan.car].weapons.map(({ weapon, mount }, index) => {
      const { ammo, reload_turns } = state.you?.weapons[plan.car][index] ?? {
        ammo: 0,
        reload_turns: 0,
      };
      const shots = plan.shots.filter((shot) => shot.weapon === index);
      const taken = shots.find((shot) => plan.takes(shot));
      let status = shots.length > 0 ? "ready" : "no target";
      if (reload_turns > 0) status = `reloading ${reload_turns}`;
      if (ammo === 0) status = "empty";
      if (taken)
        status = taken.target ? `${percent(taken)} ${nameOf(state, taken.target)}` : "dropping";
      return make(
        "button",
        {
          disabled: shots.length === 0,
          ariaPressed: String(!!taken),
          onclick: () => this.#cycle(index),
        },
        make("b", {}, make("kbd", {}, String(index + 1)), ` ${spaced(weapon)}`),
        make("small", {}, `${mount} · ${ammo} left`),
        make("span", {}, status),
      );
    });
    part("weapons").replaceChildren(...buttons);
  }
}
