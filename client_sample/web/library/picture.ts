import type { Entity } from "./entity.ts";
import { placementAt } from "./interpolation.ts";
import { entityOf, Mirror } from "./mirror.ts";
import { OwnBody } from "./own_body.ts";
import { Painter } from "./painter.ts";
import type { State } from "./state_codec.ts";
import { TickClock } from "./tick_clock.ts";
import type * as wire from "./wire.ts";

// Inputs allow for nearly the slowest way up, and drawing for most of the slow ways down.
const inputQuantile = 0.95;
const snapshotQuantile = 0.1;
const inputMarginTicks = 1;
const longestSpareSeconds = 0.1;

/** The world since one welcome: what has been heard of it, and the clocks to draw it by. */
export class Picture {
  readonly mirror: Mirror;
  readonly own: OwnBody | undefined;
  readonly #painter: Painter;
  readonly #interval: number;
  readonly #inputClock: TickClock;
  readonly #snapshotClock: TickClock;
  #paintedAt: number;

  constructor(welcome: wire.Welcome, now: number) {
    const { entity, character, gravity, tickRate, snapshotRate } = welcome;
    const tick = Number(welcome.tick);
    this.mirror = new Mirror(tickRate, tick);
    this.own =
      entity !== 0 && character ? new OwnBody(entity, this.mirror, { character, gravity, tickRate }) : undefined;
    this.#painter = new Painter(this.mirror, this.own);
    this.#interval = tickRate / snapshotRate;
    this.#inputClock = new TickClock(tickRate, inputQuantile, now, tick);
    this.#snapshotClock = new TickClock(tickRate, snapshotQuantile, now, tick);
    this.#paintedAt = now;
  }

  /** A packet sent at that time was just in time for that tick. */
  observeArrival(sentAt: number, tick: number): void {
    this.#inputClock.observe(sentAt, tick);
  }

  takeSnapshot(tick: number, states: ReadonlyMap<number, State>, now: number): void {
    if (tick > this.mirror.tick) this.#snapshotClock.observe(now, tick);
    this.mirror.applyStates(tick, states);
  }

  inputTick(now: number): number {
    return this.#inputClock.advance(now, inputMarginTicks);
  }

  scene(now: number): Map<number, Entity> {
    const interval = this.#interval;
    // With an interval to spare, a late snapshot goes unseen.
    const delay = interval + Math.min(interval, longestSpareSeconds * this.mirror.tickRate);
    const behind = { tick: this.#snapshotClock.advance(now, -delay), interval };
    const seconds = now - this.#paintedAt;
    this.#paintedAt = now;
    return this.#painter.paint({ behind, ahead: this.inputTick(now), seconds });
  }

  latest(id: number): Entity | undefined {
    const known = this.mirror.inView.get(id);
    const placement = placementAt(this.mirror, id, { tick: this.mirror.tick });
    return known && placement && entityOf(known, placement);
  }
}
