import type { Placement } from "../entity.ts";
import { add, length, scale, sub, multiply, turnBetween, turnBy, zero, type Pose } from "../math.ts";

const halfLifeSeconds = 0.06;
const maxSmoothedDistance = 4; // metres

/** Hides a sudden change of pose by spreading it over the next few frames. */
export class CorrectionSmoother {
  #offset = zero;
  #rotationOffset = zero;

  addCorrection(before: Pose, after: Pose): void {
    this.#offset = add(this.#offset, sub(before.position, after.position));
    this.#rotationOffset = turnBetween(after.rotation, multiply(turnBy(this.#rotationOffset), before.rotation));
    if (length(this.#offset) > maxSmoothedDistance) this.reset();
  }

  reset(): void {
    this.#offset = this.#rotationOffset = zero;
  }

  decay(seconds: number): void {
    const left = 2 ** (-seconds / halfLifeSeconds);
    this.#offset = scale(this.#offset, left);
    this.#rotationOffset = scale(this.#rotationOffset, left);
  }

  apply(placement: Placement): Placement {
    const position = add(placement.position, this.#offset);
    return { ...placement, position, rotation: multiply(turnBy(this.#rotationOffset), placement.rotation) };
  }
}
