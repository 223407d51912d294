import { toJson, type JsonObject, type JsonValue } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { Entity, Placement } from "../entity.ts";
import { Motion } from "../geometry/motion.ts";
import { decodeStates, maxBaselineAge, type EntityState } from "./state_codec.ts";
import { findDescribed, Terrain } from "../geometry/terrain.ts";
import type * as wire from "../wire.ts";

/** An entity as the server has described it. */
export interface RemoteEntity {
  description: wire.Description;
  data: JsonValue;
  motion: Motion | undefined;
  revision: number;
}

/** What the world's scripts show to everyone. Each change makes a new map. */
export type PublicState = ReadonlyMap<string, JsonValue>;

/** Oldest first. */
export type StateHistory = { tick: number; state: EntityState }[];

export function makeEntity({ description, data }: RemoteEntity, placement: Placement): Entity {
  return { id: description.id, name: description.name, kind: description.kind, data, description, ...placement };
}

/** The client's copy of the world, built from what the server has sent since its last welcome. */
export class ReplicatedWorld {
  readonly tickRate: number;
  readonly terrain = new Terrain();
  readonly inView = new Map<number, RemoteEntity>();
  /** Kept apart from the descriptions, because a state may arrive before its description. */
  readonly histories = new Map<number, StateHistory>();
  /** The tick of the newest snapshot. */
  tick: number;
  publicState: PublicState = new Map();
  readonly #outOfView = new Map<number, RemoteEntity>();

  constructor(tickRate: number, tick: number) {
    this.tickRate = tickRate;
    this.tick = tick;
  }

  applyScenery(scenery: wire.Scenery): void {
    this.terrain.apply(scenery);
    if (scenery.paths.length > 0) this.#rebuildFollowers(new Set(scenery.paths.map(({ name }) => name)));
    if (scenery.publicState) this.#applyPublicState(scenery.publicState);
    for (const description of scenery.entities) this.#applyDescription(description);
    for (const id of scenery.entered) {
      this.inView.set(id, findDescribed(this.#outOfView, id));
      this.#outOfView.delete(id);
    }
    for (const id of scenery.left) {
      const entity = this.inView.get(id);
      if (entity) this.#outOfView.set(id, entity);
      this.#removeFromView(id, Number(scenery.tick));
    }
    for (const id of scenery.forgotten) {
      this.#outOfView.delete(id);
      this.#removeFromView(id, Number(scenery.tick));
    }
  }

  decode(tick: number, bytes: Uint8Array): Map<number, EntityState> | undefined {
    return decodeStates(
      bytes,
      this.tickRate,
      (id, age) => this.histories.get(id)?.findLast((entry) => entry.tick === tick - age)?.state,
    );
  }

  /** A WebSocket keeps its order, so ticks never go back. */
  applyStates(tick: number, states: ReadonlyMap<number, EntityState>): void {
    this.tick = tick;
    for (const [id, state] of states) {
      const history = this.histories.get(id) ?? [];
      if (history.at(-1)?.tick !== tick) history.push({ tick, state });
      // The last of the old ones stays: it is the state at the far end of the window.
      while ((history[1]?.tick ?? tick) <= tick - maxBaselineAge) history.shift();
      this.histories.set(id, history);
    }
  }

  #applyPublicState(changes: JsonObject): void {
    const changed = new Map([...this.publicState, ...Object.entries(changes)]);
    this.publicState = new Map([...changed].filter(([, value]) => value !== null));
  }

  // A path that a script has replaced takes its followers with it, in view or not.
  #rebuildFollowers(paths: ReadonlySet<string>): void {
    for (const entities of [this.inView, this.#outOfView]) {
      for (const [id, entity] of entities) {
        const { motion } = entity.description;
        if (motion?.follow && paths.has(motion.follow.path))
          entities.set(id, { ...entity, motion: this.#motionOf(motion), revision: entity.revision + 1 });
      }
    }
  }

  #motionOf(motion: wire.Motion): Motion {
    return new Motion(motion, motion.follow && findDescribed(this.terrain.paths, motion.follow.path));
  }

  #applyDescription(description: wire.Description): void {
    const { id, motion, data } = description;
    this.#outOfView.delete(id);
    this.inView.set(id, {
      description,
      data: data ? toJson(ValueSchema, data) : null,
      motion: motion && this.#motionOf(motion),
      revision: (this.inView.get(id)?.revision ?? -1) + 1,
    });
  }

  // Later states are kept: the entity has come back into view, and the message that says so is still in flight.
  #removeFromView(id: number, tick: number): void {
    this.inView.delete(id);
    const later = this.histories.get(id)?.filter((entry) => entry.tick >= tick) ?? [];
    if (later.length > 0) this.histories.set(id, later);
    else this.histories.delete(id);
  }
}
