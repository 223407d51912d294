import { clamp, distance, lerp, vec, type Vec3 } from "../math.ts";
import type * as wire from "../wire.ts";

export interface TrackSample {
  position: Vec3;
  /** Rises by one with each jump. */
  lap: number;
}

const minJumpDistance = 1e-6;

/** Positions at times, with straight and steady travel between them. It starts again after the last. */
export class Track {
  readonly #times: readonly number[];
  readonly #positions: Vec3[];
  readonly #start: number;
  /** How many jumps come before each key, and last of all in a whole round. */
  readonly #jumps: number[] = [0];

  constructor({ times, positions, start }: wire.Track) {
    this.#times = times;
    this.#start = start;
    this.#positions = times.map((_, key) => vec(positions[3 * key], positions[3 * key + 1], positions[3 * key + 2]));
    this.#positions.forEach((from, key) => {
      const next = (key + 1) % times.length;
      const to = this.#positions[next] ?? from;
      const jumps = (next === 0 || times[next] === times[key]) && distance(from, to) > minJumpDistance;
      this.#jumps.push((this.#jumps[key] ?? 0) + Number(jumps));
    });
  }

  at(seconds: number): TrackSample {
    const period = this.#times.at(-1) ?? 0;
    if (period <= 0) return { position: this.#positions.at(-1) ?? vec(), lap: 0 };
    const round = Math.floor((this.#start + seconds) / period);
    const time = this.#start + seconds - round * period;
    const key = this.#lastKeyBy(time);
    const [from = vec(), to = from] = this.#positions.slice(key, key + 2);
    const [since = 0, until = since] = this.#times.slice(key, key + 2);
    return {
      position: lerp(from, to, until > since ? clamp((time - since) / (until - since), 0, 1) : 0),
      lap: round * (this.#jumps.at(-1) ?? 0) + (this.#jumps[key] ?? 0),
    };
  }

  #lastKeyBy(time: number): number {
    let [low, high] = [0, this.#times.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#times[middle] ?? 0) <= time) low = middle;
      else high = middle;
    }
    return low;
  }
}
