import type { Placement } from "./entity.ts";
import { add, length, scale, sub, multiply, turnBetween, turnBy, zero, type Pose } from "./math.ts";

const halfLifeSeconds = 0.06;
const longestSmoothedJump = 4; // metres

/** Spreads a jump in a drawn pose over the next moments. */
export class Smoothing {
  #offset = zero;
  #turn = zero;

  absorb(before: Pose, after: Pose): void {
    this.#offset = add(this.#offset, sub(before.position, after.position));
    this.#turn = turnBetween(after.rotation, multiply(turnBy(this.#turn), before.rotation));
    if (length(this.#offset) > longestSmoothedJump) this.reset();
  }

  reset(): void {
    this.#offset = this.#turn = zero;
  }

  fade(seconds: number): void {
    const left = 2 ** (-seconds / halfLifeSeconds);
    this.#offset = scale(this.#offset, left);
    this.#turn = scale(this.#turn, left);
  }

  apply(placement: Placement): Placement {
    const position = add(placement.position, this.#offset);
    return { ...placement, position, rotation: multiply(turnBy(this.#turn), placement.rotation) };
  }
}
