import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { Terrain } from "./geometry/terrain.ts";
import type * as wire from "./wire.ts";

/** What the world's scripts show to everyone. Each change makes a new map. */
export type PublicState = ReadonlyMap<string, JsonValue>;

/** What scripts show of one entity. Each change makes a new object. */
export type SharedState = Readonly<Partial<JsonObject>>;

const nothingShared: SharedState = Object.freeze({});

/** A null removes its key. */
const changed = (entries: Iterable<[string, JsonValue | undefined]>, changes: JsonObject = {}) =>
  [...new Map([...entries, ...Object.entries(changes)])].filter(
    (entry): entry is [string, JsonValue] => entry[1] !== null,
  );

/** What the scenery messages since the last welcome have said. Only the core knows where the entities are. */
export class DescribedWorld {
  readonly terrain = new Terrain();
  /** By id. Those that have left the view stay until the server forgets them. */
  readonly descriptions = new Map<number, wire.Description>();
  publicState: PublicState = new Map();
  /** By id. Each change makes a new map. */
  joints: ReadonlyMap<number, wire.Joint> = new Map();
  roomInfo: wire.RoomInfo | undefined;
  readonly #shared = new Map<number, SharedState>();

  apply(scenery: wire.Scenery): void {
    this.terrain.apply(scenery);
    this.roomInfo = scenery.room ?? this.roomInfo;
    for (const description of scenery.entities) this.descriptions.set(description.id, description);
    for (const id of scenery.forgotten) this.descriptions.delete(id);
    if (scenery.publicState) this.publicState = new Map(changed(this.publicState, scenery.publicState));
    for (const id of [...scenery.left, ...scenery.forgotten]) this.#shared.delete(id);
    for (const { entity, values } of scenery.shared)
      this.#shared.set(entity, Object.fromEntries(changed(Object.entries(this.shared(entity)), values)));
    if (scenery.joints.length + scenery.jointsGone.length === 0) return;
    const joints = new Map([...this.joints, ...scenery.joints.map((joint) => [joint.id, joint] as const)]);
    for (const id of scenery.jointsGone) joints.delete(id);
    this.joints = joints;
  }

  /** Of an entity, or with 0 of the world. */
  shared(id: number): SharedState {
    return this.#shared.get(id) ?? nothingShared;
  }
}
