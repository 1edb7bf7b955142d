/** @import { Client } from "../client/index.js" */
/** @import { Draft } from "./plan.js" */
import { toast } from "../toast.js";
import { Plan, draftOf, nextDraft } from "./plan.js";

/** Orders go this long before the deadline, or at two thirds of a short one, to arrive in time. */
const DEADLINE_MARGIN_MS = 1000;

/** @typedef {{turn: number, car?: string, drafts: Record<string, Draft | undefined>}} Saved */

/** The player's seat: a plan for each of its cars that is in play, and the one in hand. */
export class Squad {
  /** @type {Plan[]} */
  plans = [];
  /** @type {Plan | undefined} */
  plan;
  /** @type {number | undefined} When the plans go by themselves, by `performance.now()`. */
  sendsAt;
  onChange = () => {};

  /** Ends the open turn's requests. */
  #turn = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #isOnShow = false;
  #client;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    signal.addEventListener("abort", () => {
      this.#turn.abort();
      clearTimeout(this.#timer);
    });
  }

  /** The match as the server last told it. */
  get view() {
    return this.#client.view;
  }

  /** Whether the picture has caught up with the open turn, so that the player can see their plan. */
  get isOnShow() {
    return this.#isOnShow;
  }

  set isOnShow(isOnShow) {
    if (isOnShow === this.#isOnShow) return;
    this.#isOnShow = isOnShow;
    this.onChange();
  }

  get isAwaited() {
    return this.plans.some(needsGo);
  }

  get canGo() {
    const { plan } = this;
    return this.#isOnShow && plan?.preview !== undefined && needsGo(plan);
  }

  /** Makes the plans for the open turn. @param {boolean} followsTurn and not a snapshot */
  open(followsTurn) {
    const { state, turn, orders } = this.view;
    if (!state) return;
    const earlier = followsTurn ? this.plans : [];
    reportLateOrders(earlier);
    this.#turn.abort();
    const { signal } = (this.#turn = new AbortController());
    if (followsTurn) this.#isOnShow = false;

    /** @type {Saved | undefined} */
    const saved = JSON.parse(sessionStorage.getItem(this.#key) ?? "null") ?? undefined;
    const { you, phase, seats, cars } = state;
    const own = you && phase === "running" && !seats[you.seat].resigned ? you.cars : [];
    const context = { client: this.#client, state, number: turn, signal, onRefusal: toast };
    this.plans = own
      .filter((car) => cars[car]?.status === "active")
      .map((car) => {
        const accepted = orders.find((each) => each.car === car);
        const last = saved?.drafts[car];
        const delivery = earlier.find((plan) => plan.car === car)?.delivery;
        const hasArrived = delivery ? delivery === "current" : Boolean(last?.isCommitted);
        let draft = nextDraft(state, car, last, hasArrived);
        if (turn === 1) draft.move = { steer: 0, throttle: 1 };
        if (accepted) draft = draftOf(accepted);
        if (last && saved?.turn === turn && (last.isCommitted || !accepted)) draft = last;
        return new Plan(car, draft, { ...context, accepted, onChange: () => this.#changed() });
      });

    const held = this.plans.find((plan) => plan.car === saved?.car);
    this.choose(
      (saved?.turn === turn && held) || this.plans.find(needsGo) || held || this.plans[0],
    );
    for (const plan of this.plans) void plan.sync();
    this.watchDeadline();
  }

  /** @param {Plan | undefined} plan */
  choose(plan) {
    this.plan = plan;
    void plan?.fetchReach();
    this.#changed();
  }

  /** Commits the plan in hand, and takes up the next that the turn waits for. */
  go() {
    if (!this.canGo) return;
    this.plan?.commit();
    this.choose(this.plans.find(needsGo) ?? this.plan);
  }

  /** Call when the deadline may have changed, as it does after a pause in the server. */
  watchDeadline() {
    clearTimeout(this.#timer);
    this.sendsAt = undefined;
    const { deadline } = this.view;
    if (deadline === undefined || !this.isAwaited) return;
    const left = deadline - performance.now();
    const waitMs = left - Math.min(DEADLINE_MARGIN_MS, left / 3);
    this.sendsAt = performance.now() + waitMs;
    this.#timer = setTimeout(() => this.#onDeadline(), waitMs);
  }

  get #key() {
    return `plans ${this.#client.match} ${this.#client.welcome.player}`;
  }

  #changed() {
    const drafts = Object.fromEntries(this.plans.map(({ car, draft }) => [car, draft]));
    /** @type {Saved} */
    const saved = { turn: this.view.turn, car: this.plan?.car, drafts };
    if (this.plan) sessionStorage.setItem(this.#key, JSON.stringify(saved));
    this.onChange();
  }

  #onDeadline() {
    // A plan that nobody can see is no better than the AI's.
    if (document.hidden || !this.isAwaited) return;
    for (const plan of this.plans.filter(needsGo)) plan.commit();
    toast("Time ran out, so the plan on screen was sent.");
  }
}

/** @param {Plan} plan */
const needsGo = (plan) => !plan.isCruising && !plan.draft.isCommitted;

/** @param {Plan[]} plans of a turn that has just been played */
function reportLateOrders(plans) {
  const deliveries = plans.filter((plan) => !plan.isCruising).map((plan) => plan.delivery);
  if (deliveries.includes("none")) toast("Time ran out, so the AI drove for you.");
  else if (deliveries.includes("outdated")) toast("Your last change came too late for that turn.");
}
