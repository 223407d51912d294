import type * as wire from "../wire.ts";

/** The server's rate limit, which counts in ticks. By running the same one, a client is never refused. */
export class TokenBucket {
  readonly #perTick: number;
  readonly #burst: number;
  #tokens: number;
  #last = 0;

  constructor({ rate, burst }: wire.RateLimit, tickRate: number) {
    this.#perTick = rate / tickRate;
    this.#burst = this.#tokens = burst;
  }

  take(tick: number): boolean {
    const rounding = 1e-9;
    const tokens = Math.min(this.#burst, this.#tokens + Math.max(0, tick - this.#last) * this.#perTick);
    if (tokens < 1 - rounding) return false;
    this.#tokens = tokens - 1;
    this.#last = Math.max(this.#last, tick);
    return true;
  }

  /** Empties it at `tick`, so that it holds no more tokens than the server's, whatever was spent before. */
  drain(tick: number): void {
    [this.#tokens, this.#last] = [0, tick];
  }
}
