import type { JsonValue } from "@bufbuild/protobuf";
import { Terrain } from "./geometry/terrain.ts";
import type * as wire from "./wire.ts";

/** What the world's scripts show to everyone. Each change makes a new map. */
export type PublicState = ReadonlyMap<string, JsonValue>;

/** What the scenery messages since the last welcome have said. Only the core knows where the entities are. */
export class DescribedWorld {
  readonly terrain = new Terrain();
  /** By id. Those that have left the view stay until the server forgets them. */
  readonly descriptions = new Map<number, wire.Description>();
  publicState: PublicState = new Map();

  apply(scenery: wire.Scenery): void {
    this.terrain.apply(scenery);
    for (const description of scenery.entities) this.descriptions.set(description.id, description);
    for (const id of scenery.forgotten) this.descriptions.delete(id);
    if (!scenery.publicState) return;
    const changed = new Map([...this.publicState, ...Object.entries(scenery.publicState)]);
    this.publicState = new Map([...changed].filter(([, value]) => value !== null));
  }
}
