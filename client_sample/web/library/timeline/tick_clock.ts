import { clamp } from "../math.ts";

const windowSeconds = 2;
const maxSamples = 128;
const jumpSeconds = 0.25;
const settlingSeconds = 0.25;
const maxSlew = 0.08; // of the normal speed

/**
 * A smooth clock, in ticks, that follows noisy samples of the server's clock. It takes a quantile of the recent ones,
 * so that it allows for jitter and ignores a single late packet.
 */
export class TickClock {
  readonly #rate: number;
  readonly #quantile: number;
  readonly #samples: { when: number; offset: number }[] = [];
  #now: number;
  #target: number;
  #offset: number | undefined;

  /** `tick` is an estimate, which holds until there is a sample. */
  constructor(tickRate: number, quantile: number, now: number, tick: number) {
    this.#rate = tickRate;
    this.#quantile = quantile;
    this.#now = now;
    this.#target = tick - now * tickRate;
  }

  /** At the local time `when`, the clock should have read `tick`. */
  observe(when: number, tick: number): void {
    const samples = this.#samples;
    samples.push({ when, offset: tick - when * this.#rate });
    while (samples.length > maxSamples || (samples[0]?.when ?? when) < when - windowSeconds) samples.shift();
    const offsets = Float64Array.from(samples, (sample) => sample.offset).sort();
    this.#target = offsets[Math.round(this.#quantile * (offsets.length - 1))] ?? this.#target;
  }

  /** Advances to `now`, aiming `margin` ticks past the samples, and returns the tick. */
  advance(now: number, margin: number): number {
    const elapsed = now - this.#now;
    this.#now = now;
    const wanted = this.#target + margin;
    const offset = this.#offset ?? wanted;
    const limit = maxSlew * elapsed * this.#rate;
    const slew = clamp((wanted - offset) * Math.min(1, elapsed / settlingSeconds), -limit, limit);
    this.#offset = Math.abs(wanted - offset) > jumpSeconds * this.#rate ? wanted : offset + slew;
    return now * this.#rate + this.#offset;
  }
}
