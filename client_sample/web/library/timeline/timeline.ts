import type { Entity } from "../entity.ts";
import { placementAt } from "../replication/interpolation.ts";
import { makeEntity, ReplicatedWorld } from "../replication/replicated_world.ts";
import { Predictor } from "../prediction/predictor.ts";
import { SceneComposer } from "./scene_composer.ts";
import type { EntityState } from "../replication/state_codec.ts";
import { TickClock } from "./tick_clock.ts";
import type * as wire from "../wire.ts";

// The input clock allows for the delay of 95% of client packets, and the snapshot clock for 90% of snapshots.
const inputQuantile = 0.95;
const snapshotQuantile = 0.1;
const inputMarginTicks = 1;
const maxExtraDelaySeconds = 0.1;

/** Keeps the replicated world and the clocks for input and interpolation. Each welcome starts a new one. */
export class Timeline {
  readonly world: ReplicatedWorld;
  readonly predictor: Predictor | undefined;
  readonly #composer: SceneComposer;
  readonly #interval: number;
  readonly #inputClock: TickClock;
  readonly #snapshotClock: TickClock;
  #composedAt: number;

  constructor(welcome: wire.Welcome, now: number) {
    const { entity, character, gravity, tickRate, snapshotRate } = welcome;
    const tick = Number(welcome.tick);
    this.world = new ReplicatedWorld(tickRate, tick);
    this.predictor =
      entity !== 0 && character ? new Predictor(entity, this.world, { character, gravity, tickRate }) : undefined;
    this.#composer = new SceneComposer(this.world, this.predictor);
    this.#interval = tickRate / snapshotRate;
    this.#inputClock = new TickClock(tickRate, inputQuantile, now, tick);
    this.#snapshotClock = new TickClock(tickRate, snapshotQuantile, now, tick);
    this.#composedAt = now;
  }

  /** A packet sent at that time was just in time for that tick. */
  observeArrival(sentAt: number, tick: number): void {
    this.#inputClock.observe(sentAt, tick);
  }

  applySnapshot(tick: number, states: ReadonlyMap<number, EntityState>, now: number): void {
    if (tick > this.world.tick) this.#snapshotClock.observe(now, tick);
    this.world.applyStates(tick, states);
  }

  inputTick(now: number): number {
    return this.#inputClock.advance(now, inputMarginTicks);
  }

  scene(now: number): Map<number, Entity> {
    const interval = this.#interval;
    // The extra interval of delay hides a late snapshot.
    const delay = interval + Math.min(interval, maxExtraDelaySeconds * this.world.tickRate);
    const interpolationTime = { tick: this.#snapshotClock.advance(now, -delay), interval };
    const seconds = now - this.#composedAt;
    this.#composedAt = now;
    return this.#composer.composeScene({ interpolationTime, predictedTick: this.inputTick(now), seconds });
  }

  latest(id: number): Entity | undefined {
    const entity = this.world.inView.get(id);
    const placement = placementAt(this.world, id, { tick: this.world.tick });
    return entity && placement && makeEntity(entity, placement);
  }
}
