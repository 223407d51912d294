import { clamp } from "./math.ts";

const windowSeconds = 2;
const mostReadings = 128;
const jumpSeconds = 0.25;
const settlingSeconds = 0.25;
const mostSlew = 0.08; // of the normal speed

/**
 * A smooth clock, in ticks, that follows noisy readings of the server's. It takes a quantile of the recent ones, so
 * that it allows for jitter and ignores a lone straggler.
 */
export class TickClock {
  readonly #rate: number;
  readonly #quantile: number;
  readonly #readings: { when: number; offset: number }[] = [];
  #now: number;
  #target: number;
  #offset: number | undefined;

  /** `tick` is a first guess, which stands until there is a reading. */
  constructor(tickRate: number, quantile: number, now: number, tick: number) {
    this.#rate = tickRate;
    this.#quantile = quantile;
    this.#now = now;
    this.#target = tick - now * tickRate;
  }

  /** At the local time `when`, the clock should have read `tick`. */
  observe(when: number, tick: number): void {
    const readings = this.#readings;
    readings.push({ when, offset: tick - when * this.#rate });
    while (readings.length > mostReadings || (readings[0]?.when ?? when) < when - windowSeconds) readings.shift();
    const offsets = Float64Array.from(readings, (reading) => reading.offset).sort();
    this.#target = offsets[Math.round(this.#quantile * (offsets.length - 1))] ?? this.#target;
  }

  /** Moves on to `now`, aiming `margin` ticks past the readings, and gives the tick. */
  advance(now: number, margin: number): number {
    const elapsed = now - this.#now;
    this.#now = now;
    const wanted = this.#target + margin;
    const offset = this.#offset ?? wanted;
    const limit = mostSlew * elapsed * this.#rate;
    const slew = clamp((wanted - offset) * Math.min(1, elapsed / settlingSeconds), -limit, limit);
    this.#offset = Math.abs(wanted - offset) > jumpSeconds * this.#rate ? wanted : offset + slew;
    return now * this.#rate + this.#offset;
  }
}
