import type { Entity, Placement } from "./entity.ts";
import { steeringOf, type Intent } from "./intent.ts";
import { placementAt } from "./interpolation.ts";
import { carried, length, quatOf, yawOf } from "./math.ts";
import { entityOf, type Mirror } from "./mirror.ts";
import { wallOf } from "./plane.ts";
import { Smoothing } from "./smoothing.ts";
import { solidsNear } from "./solids.ts";
import { longestGuessSeconds, stride, type Footing, type Rules } from "./stride.ts";
import type * as wire from "./wire.ts";

type Drawn = (id: number) => Placement | undefined;

/** The player's own character, drawn ahead of the server's reports so that a key shows at once. */
export class OwnBody {
  readonly id: number;
  readonly #mirror: Mirror;
  readonly #rules: Rules;
  readonly #smoothing = new Smoothing();
  readonly #intents: Intent[] = [];
  #steer: wire.Steer | undefined;
  #cameraYaw = 0;
  #footing: Footing | undefined;

  constructor(id: number, mirror: Mirror, rules: Rules) {
    this.id = id;
    this.#mirror = mirror;
    this.#rules = rules;
  }

  /** Call with each frame that is sent. */
  record(frame: wire.InputFrame): void {
    let jump = false;
    for (const { body } of frame.inputs) {
      if (body.case === "steer") this.#steer = body.value;
      if (body.case === "camera") this.#cameraYaw = yawOf(quatOf(body.value.rotation));
      if (body.case === "dismount") [this.#steer, this.#cameraYaw] = [undefined, 0];
      jump ||= body.case === "jump";
    }
    const { x = 0, y = 0, yaw = this.#cameraYaw } = this.#steer ?? {};
    this.#intents.push({ tick: Number(frame.tick), jump, ...steeringOf(x, y, yaw, wallOf(this.#rules.character)) });
    const stale = this.#mirror.tick - this.#rules.tickRate;
    while ((this.#intents[1]?.tick ?? stale) < stale) this.#intents.shift();
  }

  /** `seconds` have passed since the last call. */
  draw(tick: number, seconds: number, drawn: Drawn): Placement | undefined {
    this.#smoothing.fade(seconds);
    const old = this.#footing;
    const footing = old?.tick === this.#mirror.tick ? old : this.#findFooting();
    this.#footing = footing;
    if (!footing) return undefined;

    const guess = this.#guess(footing, tick, drawn);
    const unbroken = old?.body.teleports === footing.body.teleports && footing.body.seat === undefined;
    if (!unbroken) this.#smoothing.reset();
    else if (old !== footing) this.#smoothing.absorb(this.#guess(old, tick, drawn), guess);
    return this.#smoothing.apply(guess);
  }

  #guess(footing: Footing, tick: number, drawn: Drawn): Placement {
    const body = footing.body.seat === undefined ? stride(footing, this.#intents, this.#rules, tick) : footing.body;
    const deck = drawn(body.carrier);
    return footing.deck && deck ? { ...body, ...carried(body, footing.deck, deck) } : body;
  }

  #findFooting(): Footing | undefined {
    const mirror = this.#mirror;
    const { tick } = mirror;
    const body = placementAt(mirror, this.id, { tick });
    if (!body) return undefined;
    const around: Entity[] = [];
    for (const [id, known] of mirror.inView) {
      const placement = known.description.kind === "mob" ? undefined : placementAt(mirror, id, { tick });
      const isHeld =
        known.description.grabbable && mirror.inView.get(placement?.carrier ?? 0)?.description.kind === "character";
      if (placement && !isHeld) around.push(entityOf(known, placement));
    }
    const { height, walkSpeed } = this.#rules.character;
    const farthest = 8; // bounds the cells to look at, however fast it falls
    const reach = Math.min(height + (walkSpeed + length(body.velocity)) * longestGuessSeconds, farthest);
    const solids = solidsNear(around, mirror.terrain, body.position, reach);
    return { tick, body, solids, deck: placementAt(mirror, body.carrier, { tick }) };
  }
}
