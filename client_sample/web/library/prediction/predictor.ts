import type { Entity, Placement } from "../entity.ts";
import { walkInputOf, type TickInput } from "./walk_input.ts";
import { placementAt } from "../replication/interpolation.ts";
import { carried, length, quatOf, yawOf } from "../math.ts";
import { makeEntity, type ReplicatedWorld } from "../replication/replicated_world.ts";
import { sidePlaneOf } from "../geometry/plane.ts";
import { CorrectionSmoother } from "./correction_smoother.ts";
import { collidersNear } from "../geometry/colliders.ts";
import {
  maxPredictionSeconds,
  predictCharacter,
  type PredictionBase,
  type MovementSettings,
} from "./character_step.ts";
import type * as wire from "../wire.ts";

type PlacementLookup = (id: number) => Placement | undefined;

/** Predicts the player's own character ahead of the server's snapshots, so that a key shows at once. */
export class Predictor {
  readonly id: number;
  readonly #world: ReplicatedWorld;
  readonly #settings: MovementSettings;
  readonly #smoother = new CorrectionSmoother();
  readonly #inputs: TickInput[] = [];
  #steer: wire.Steer | undefined;
  #cameraYaw = 0;
  #base: PredictionBase | undefined;

  constructor(id: number, world: ReplicatedWorld, settings: MovementSettings) {
    this.id = id;
    this.#world = world;
    this.#settings = settings;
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
    this.#inputs.push({
      tick: Number(frame.tick),
      jump,
      ...walkInputOf(x, y, yaw, sidePlaneOf(this.#settings.character)),
    });
    const stale = this.#world.tick - this.#settings.tickRate;
    while ((this.#inputs[1]?.tick ?? stale) < stale) this.#inputs.shift();
  }

  /** `seconds` have passed since the last call. */
  place(tick: number, seconds: number, placed: PlacementLookup): Placement | undefined {
    this.#smoother.decay(seconds);
    const old = this.#base;
    const base = old?.tick === this.#world.tick ? old : this.#findBase();
    this.#base = base;
    if (!base) return undefined;

    const predicted = this.#predict(base, tick, placed);
    const continuous = old?.body.teleports === base.body.teleports && base.body.seat === undefined;
    if (!continuous) this.#smoother.reset();
    else if (old !== base) this.#smoother.addCorrection(this.#predict(old, tick, placed), predicted);
    return this.#smoother.apply(predicted);
  }

  #predict(base: PredictionBase, tick: number, placed: PlacementLookup): Placement {
    const body = base.body.seat === undefined ? predictCharacter(base, this.#inputs, this.#settings, tick) : base.body;
    const deck = placed(body.carrier);
    return base.deck && deck ? { ...body, ...carried(body, base.deck, deck) } : body;
  }

  #findBase(): PredictionBase | undefined {
    const world = this.#world;
    const { tick } = world;
    const body = placementAt(world, this.id, { tick });
    if (!body) return undefined;
    const around: Entity[] = [];
    for (const [id, entity] of world.inView) {
      const placement = entity.description.kind === "mob" ? undefined : placementAt(world, id, { tick });
      const isHeld =
        entity.description.grabbable && world.inView.get(placement?.carrier ?? 0)?.description.kind === "character";
      if (placement && !isHeld) around.push(makeEntity(entity, placement));
    }
    const { height, walkSpeed } = this.#settings.character;
    const maxReach = 8; // bounds the cells to look at, however fast it falls
    const reach = Math.min(height + (walkSpeed + length(body.velocity)) * maxPredictionSeconds, maxReach);
    const colliders = collidersNear(around, world.terrain, body.position, reach);
    return { tick, body, colliders, deck: placementAt(world, body.carrier, { tick }) };
  }
}
