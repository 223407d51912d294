import { placedOn, type Entity, type Placement } from "./entity.ts";
import { byRule, placementAt, tallestStack, type Moment } from "./interpolation.ts";
import { carried } from "./math.ts";
import { entityOf, type Known, type Mirror } from "./mirror.ts";
import type { OwnBody } from "./own_body.ts";
import { Smoothing } from "./smoothing.ts";

export interface Frame {
  /** For what is streamed: late enough to lie between two snapshots. */
  behind: Moment;
  /** For the player's character and what moves by a rule: the tick that an input made now will apply at. */
  ahead: number;
  /** Since the frame before. */
  seconds: number;
}

interface Rider {
  anchor: number;
  secondsAloft: number;
  smoothing: Smoothing;
}

const longestHopSeconds = 1.5;

/** Brings the two moments of a frame together, with every rider on its deck as that is drawn. */
export class Painter {
  readonly #mirror: Mirror;
  readonly #own: OwnBody | undefined;
  readonly #riders = new Map<number, Rider>();
  #scene = new Map<number, Entity>();

  constructor(mirror: Mirror, own: OwnBody | undefined) {
    this.#mirror = mirror;
    this.#own = own;
  }

  paint(frame: Frame): Map<number, Entity> {
    this.#scene = new Map();
    for (const id of this.#mirror.inView.keys()) this.#draw(frame, id, 0);
    for (const id of this.#riders.keys()) if (!this.#scene.has(id)) this.#riders.delete(id);
    return this.#scene;
  }

  #draw(frame: Frame, id: number, depth: number): Placement | undefined {
    const [known, done] = [this.#mirror.inView.get(id), this.#scene.get(id)];
    if (done || !known || depth > tallestStack) return done;
    const placement = this.#place(frame, known, (other) => this.#draw(frame, other, depth + 1));
    if (placement) this.#scene.set(id, entityOf(known, placement));
    return placement;
  }

  #place(frame: Frame, known: Known, drawn: (id: number) => Placement | undefined): Placement | undefined {
    const { id, parent, streamed } = known.description;
    if (id === this.#own?.id) return this.#own.draw(frame.ahead, frame.seconds, drawn);
    if (streamed) return this.#placeStreamed(frame, id, drawn);
    const ruled = byRule(known, frame.ahead, this.#mirror.tickRate);
    if (parent === undefined) return ruled;
    const whole = drawn(parent);
    return whole && ruled && placedOn(whole, { ...ruled, teleports: whole.teleports });
  }

  #placeStreamed({ behind, seconds }: Frame, id: number, drawn: (id: number) => Placement | undefined) {
    const placement = placementAt(this.#mirror, id, behind);
    if (!placement) return undefined;
    const movedWith = (anchor: number) => {
      const [past, present] = [placementAt(this.#mirror, anchor, behind), drawn(anchor)];
      return past && present ? { ...placement, ...carried(placement, past, present) } : placement;
    };

    const rider = this.#riders.get(id) ?? { anchor: placement.carrier, secondsAloft: 0, smoothing: new Smoothing() };
    this.#riders.set(id, rider);
    rider.smoothing.fade(seconds);
    rider.secondsAloft = placement.carrier === 0 ? rider.secondsAloft + seconds : 0;
    // A jump keeps its deck, or the jumper would be drawn slipping back along it.
    const hopping =
      placement.carrier === 0 && placement.stance === "airborne" && rider.secondsAloft < longestHopSeconds;
    const anchor = hopping ? rider.anchor : placement.carrier;
    const moved = movedWith(anchor);
    if (anchor !== rider.anchor) rider.smoothing.absorb(movedWith(rider.anchor), moved);
    if (placement.seat !== undefined) rider.smoothing.reset();
    rider.anchor = anchor;
    return rider.smoothing.apply(moved);
  }
}
