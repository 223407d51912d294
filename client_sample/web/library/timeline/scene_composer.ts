import { composePlacement, type Entity, type Placement } from "../entity.ts";
import { placementFromMotion, placementAt, maxCarrierDepth, type SampleTime } from "../replication/interpolation.ts";
import { carried } from "../math.ts";
import { makeEntity, type RemoteEntity, type ReplicatedWorld } from "../replication/replicated_world.ts";
import type { Predictor } from "../prediction/predictor.ts";
import { CorrectionSmoother } from "../prediction/correction_smoother.ts";

export interface RenderFrame {
  /** For streamed entities: far enough in the past to lie between two snapshots. */
  interpolationTime: SampleTime;
  /** For the player's character and kinematic entities: the tick that an input made now will apply at. */
  predictedTick: number;
  /** Since the frame before. */
  seconds: number;
}

interface RiderAnchor {
  anchor: number;
  secondsAirborne: number;
  smoother: CorrectionSmoother;
}

const maxJumpSeconds = 1.5;

/** Builds one scene from the predicted and the interpolated time, and puts each rider on its deck as that is drawn. */
export class SceneComposer {
  readonly #world: ReplicatedWorld;
  readonly #predictor: Predictor | undefined;
  readonly #riders = new Map<number, RiderAnchor>();
  #scene = new Map<number, Entity>();

  constructor(world: ReplicatedWorld, predictor: Predictor | undefined) {
    this.#world = world;
    this.#predictor = predictor;
  }

  composeScene(frame: RenderFrame): Map<number, Entity> {
    this.#scene = new Map();
    for (const id of this.#world.inView.keys()) this.#placeOnce(frame, id, 0);
    for (const id of this.#riders.keys()) if (!this.#scene.has(id)) this.#riders.delete(id);
    return this.#scene;
  }

  #placeOnce(frame: RenderFrame, id: number, depth: number): Placement | undefined {
    const [entity, done] = [this.#world.inView.get(id), this.#scene.get(id)];
    if (done || !entity || depth > maxCarrierDepth) return done;
    const placement = this.#place(frame, entity, (other) => this.#placeOnce(frame, other, depth + 1));
    if (placement) this.#scene.set(id, makeEntity(entity, placement));
    return placement;
  }

  #place(
    frame: RenderFrame,
    entity: RemoteEntity,
    placed: (id: number) => Placement | undefined,
  ): Placement | undefined {
    const { id, parent, streamed } = entity.description;
    if (id === this.#predictor?.id) return this.#predictor.place(frame.predictedTick, frame.seconds, placed);
    if (streamed) return this.#placeStreamed(frame, id, placed);
    const fromMotion = placementFromMotion(entity, frame.predictedTick, this.#world.tickRate);
    if (parent === undefined) return fromMotion;
    const parentPlacement = placed(parent);
    return (
      parentPlacement &&
      fromMotion &&
      composePlacement(parentPlacement, { ...fromMotion, teleports: parentPlacement.teleports })
    );
  }

  #placeStreamed(
    { interpolationTime, seconds }: RenderFrame,
    id: number,
    placed: (id: number) => Placement | undefined,
  ) {
    const placement = placementAt(this.#world, id, interpolationTime);
    if (!placement) return undefined;
    const movedWith = (anchor: number) => {
      const [past, present] = [placementAt(this.#world, anchor, interpolationTime), placed(anchor)];
      return past && present ? { ...placement, ...carried(placement, past, present) } : placement;
    };

    const rider = this.#riders.get(id) ?? {
      anchor: placement.carrier,
      secondsAirborne: 0,
      smoother: new CorrectionSmoother(),
    };
    this.#riders.set(id, rider);
    rider.smoother.decay(seconds);
    rider.secondsAirborne = placement.carrier === 0 ? rider.secondsAirborne + seconds : 0;
    // A jump keeps its deck, or the jumper would be drawn slipping back along it.
    const jumping =
      placement.carrier === 0 && placement.stance === "airborne" && rider.secondsAirborne < maxJumpSeconds;
    const anchor = jumping ? rider.anchor : placement.carrier;
    const moved = movedWith(anchor);
    if (anchor !== rider.anchor) rider.smoother.addCorrection(movedWith(rider.anchor), moved);
    if (placement.seat !== undefined) rider.smoother.reset();
    rider.anchor = anchor;
    return rider.smoother.apply(moved);
  }
}
