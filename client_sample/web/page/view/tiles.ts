import { BoxGeometry, type Object3D } from "three";
import type { Terrain, wire } from "../../library/index.ts";
import { distance, length, toWorld, vec, zero, type Vec3 } from "../../library/math.ts";
import { chunkSide, type Chunk, type TileLayer } from "../../library/tile_layer.ts";
import { Batch } from "./batch.ts";
import { tileColor } from "./palette.ts";
import { Pattern, surface } from "./surface.ts";

const ladderColor = 0x4a3826;
const farthestDrawn = 400;
const rebuildAfterMetres = 40;
const rebuildAfterSeconds = 0.25;

/** Every layer's tiles in one batch, rebuilt only when they change or the camera has gone far. */
export class Tiles {
  readonly #batch: Batch;
  #built: { terrain?: Terrain; revision: number; from: Vec3; at: number } = { revision: 0, from: zero, at: 0 };

  constructor(parent: Object3D) {
    this.#batch = new Batch(parent, new BoxGeometry(), surface);
  }

  update(terrain: Terrain, camera: Vec3, now: number): void {
    const built = this.#built;
    const changed = terrain !== built.terrain || terrain.tileRevision !== built.revision;
    if (now - built.at < rebuildAfterSeconds || (!changed && distance(camera, built.from) < rebuildAfterMetres)) return;
    this.#built = { terrain, revision: terrain.tileRevision, from: camera, at: now };
    [...terrain.layers.values()].forEach((layer, order) => {
      for (const chunk of layer.chunks.values()) {
        const { position, size } = layer.block(chunk.x, chunk.y, chunkSide, chunkSide);
        if (distance(position, camera) < farthestDrawn + length(size)) this.#addChunk(layer, chunk, order);
      }
    });
    this.#batch.show();
  }

  // Equal neighbours in a row become one box.
  #addChunk(layer: TileLayer, { x, y, cells }: Chunk, order: number): void {
    for (let start = 0, end = 1; start < cells.length; start = end++) {
      const tile = layer.tiles[(cells[start] ?? 0) - 1];
      if (!tile) continue;
      while (!tile.climbable && end % chunkSide !== 0 && cells[end] === cells[start]) end++;
      this.#addRun(
        layer,
        tile,
        layer.block(x + (start % chunkSide), y + Math.floor(start / chunkSide), end - start),
        order,
      );
    }
  }

  #addRun(layer: TileLayer, tile: wire.Tile, block: ReturnType<TileLayer["block"]>, order: number): void {
    const { x, y, z } = block.size;
    const put = (size: Vec3, at: Vec3, color: number, pattern: Pattern = Pattern.plain) =>
      this.#batch.add({ position: toWorld(block, at), rotation: block.rotation }, size, color, pattern);
    // Later layers lie a little in front of earlier ones.
    const thickness = 0.02 * (order + 1);
    if (tile.solid) {
      put(block.size, zero, tileColor(tile.name), Pattern.brick);
    } else if (tile.climbable) {
      for (const side of [-1, 1]) put(vec(0.1, y, 0.1), vec(0, 0, side * z * 0.46), ladderColor);
      for (const step of [-1, 0, 1]) put(vec(0.07, 0.07, z * 0.92), vec(0, (step * y) / 3), ladderColor);
    } else if (layer.plane.isWall) {
      put(vec(x, y, thickness), vec(0, 0, -z / 2), tileColor(tile.name));
    } else {
      put(vec(x, thickness, z), vec(0, -y / 2), tileColor(tile.name));
    }
  }
}
