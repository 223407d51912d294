import { toJson, type JsonObject, type JsonValue } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { Entity, Placement } from "./entity.ts";
import { Motion } from "./motion.ts";
import { decodeStates, oldestBaseline, type State } from "./state_codec.ts";
import { known, Terrain } from "./terrain.ts";
import type * as wire from "./wire.ts";

/** An entity as the server has described it. */
export interface Known {
  description: wire.Description;
  data: JsonValue;
  motion: Motion | undefined;
  revision: number;
}

/** What the world's scripts show to everyone. Each change makes a new map. */
export type PublicState = ReadonlyMap<string, JsonValue>;

/** Oldest first. */
export type History = { tick: number; state: State }[];

export function entityOf({ description, data }: Known, placement: Placement): Entity {
  return { id: description.id, name: description.name, kind: description.kind, data, description, ...placement };
}

/** All that the server has said about the world since its last welcome. */
export class Mirror {
  readonly tickRate: number;
  readonly terrain = new Terrain();
  readonly inView = new Map<number, Known>();
  /** Kept apart from the descriptions, which a state may overtake. */
  readonly histories = new Map<number, History>();
  /** The tick of the newest snapshot. */
  tick: number;
  publicState: PublicState = new Map();
  readonly #outOfView = new Map<number, Known>();

  constructor(tickRate: number, tick: number) {
    this.tickRate = tickRate;
    this.tick = tick;
  }

  applyScenery(scenery: wire.Scenery): void {
    this.terrain.apply(scenery);
    if (scenery.paths.length > 0) this.#followAnew(new Set(scenery.paths.map(({ name }) => name)));
    if (scenery.publicState) this.#changePublicState(scenery.publicState);
    for (const description of scenery.entities) this.#describe(description);
    for (const id of scenery.entered) {
      this.inView.set(id, known(this.#outOfView, id));
      this.#outOfView.delete(id);
    }
    for (const id of scenery.left) {
      const entity = this.inView.get(id);
      if (entity) this.#outOfView.set(id, entity);
      this.#hide(id, Number(scenery.tick));
    }
    for (const id of scenery.forgotten) {
      this.#outOfView.delete(id);
      this.#hide(id, Number(scenery.tick));
    }
  }

  decode(tick: number, bytes: Uint8Array): Map<number, State> | undefined {
    return decodeStates(
      bytes,
      this.tickRate,
      (id, age) => this.histories.get(id)?.findLast((entry) => entry.tick === tick - age)?.state,
    );
  }

  /** A WebSocket keeps its order, so ticks never go back. */
  applyStates(tick: number, states: ReadonlyMap<number, State>): void {
    this.tick = tick;
    for (const [id, state] of states) {
      const history = this.histories.get(id) ?? [];
      if (history.at(-1)?.tick !== tick) history.push({ tick, state });
      // The last of the old ones stays: it is the state at the far end of the window.
      while ((history[1]?.tick ?? tick) <= tick - oldestBaseline) history.shift();
      this.histories.set(id, history);
    }
  }

  #changePublicState(changes: JsonObject): void {
    const changed = new Map([...this.publicState, ...Object.entries(changes)]);
    this.publicState = new Map([...changed].filter(([, value]) => value !== null));
  }

  // A path that a script has replaced takes its followers with it, in view or not.
  #followAnew(paths: ReadonlySet<string>): void {
    for (const entities of [this.inView, this.#outOfView]) {
      for (const [id, entity] of entities) {
        const { motion } = entity.description;
        if (motion?.follow && paths.has(motion.follow.path))
          entities.set(id, { ...entity, motion: this.#motionOf(motion), revision: entity.revision + 1 });
      }
    }
  }

  #motionOf(motion: wire.Motion): Motion {
    return new Motion(motion, motion.follow && known(this.terrain.paths, motion.follow.path));
  }

  #describe(description: wire.Description): void {
    const { id, motion, data } = description;
    this.#outOfView.delete(id);
    this.inView.set(id, {
      description,
      data: data ? toJson(ValueSchema, data) : null,
      motion: motion && this.#motionOf(motion),
      revision: (this.inView.get(id)?.revision ?? -1) + 1,
    });
  }

  // Later states belong to a return to view whose news is still on its way.
  #hide(id: number, tick: number): void {
    this.inView.delete(id);
    const later = this.histories.get(id)?.filter((entry) => entry.tick >= tick) ?? [];
    if (later.length > 0) this.histories.set(id, later);
    else this.histories.delete(id);
  }
}
