import { Path } from "./path.ts";
import { Plane } from "./plane.ts";
import { TileLayer } from "./tile_layer.ts";
import type * as wire from "../wire.ts";

/** Throws if the server names a piece that it has not sent. */
function findDescribed<Piece>(pieces: ReadonlyMap<string, Piece>, name: string): Piece {
  const piece = pieces.get(name);
  if (!piece) throw new Error(`scenery refers to '${name}', which has not been described`);
  return piece;
}

/** The planes, paths and tiles that have arrived, by name. */
export class Terrain {
  readonly planes = new Map<string, Plane>();
  readonly paths = new Map<string, Path>();
  readonly layers = new Map<string, TileLayer>();
  /** Rises with each change to the tiles. */
  tileRevision = 0;

  apply(scenery: wire.Scenery): void {
    for (const plane of scenery.planes) this.planes.set(plane.name, new Plane(plane));
    for (const path of scenery.paths) {
      this.paths.set(path.name, new Path(path, path.plane ? findDescribed(this.planes, path.plane) : undefined));
    }
    for (const layer of scenery.tileLayers)
      this.layers.set(layer.name, new TileLayer(layer, findDescribed(this.planes, layer.plane)));
    for (const chunk of scenery.tileChunks) findDescribed(this.layers, chunk.layer).setChunk(chunk);
    this.tileRevision += scenery.tileLayers.length + scenery.tileChunks.length;
  }
}
