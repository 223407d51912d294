import type { Client } from "../../library/index.ts";
import { formatFixed } from "../dom.ts";

const windowSeconds = 5;

/** How far the server's snapshots have lately moved the predicted body. */
export class Corrections {
  #recent: { at: number; metres: number }[] = [];
  #count = 0;

  update({ stats }: Client, now: number): void {
    if (stats.corrections !== this.#count) this.#recent.push({ at: now, metres: stats.lastCorrection });
    this.#count = stats.corrections;
    this.#recent = this.#recent.filter(({ at }) => now - at < windowSeconds);
  }

  get summary(): string {
    const sizes = this.#recent.map(({ metres }) => metres * 1000);
    if (sizes.length === 0) return "none, as nothing is predicted";
    const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
    return `${formatFixed(mean, 1)} mm mean, ${formatFixed(Math.max(...sizes), 1)} most in ${windowSeconds} s`;
  }
}
