import type { Terrain } from "../../library/index.ts";
import { distance, length, zero, type Vec3 } from "../../library/math.ts";
import { chunkSide, type Chunk, type TileLayer } from "../../library/geometry/tile_layer.ts";
import type { LevelBatch, LevelPiece } from "./level_batch.ts";
import { meshChunk } from "./chunk_mesher.ts";

const drawDistance = 400;
/** Of a huge and ragged map, only the nearest chunks are drawn. */
const maxVertices = 1_500_000;
const scanSeconds = 0.25;
const minBuildSeconds = 0.004;

interface VisibleChunk {
  layer: TileLayer;
  order: number;
  chunk: Chunk;
  gap: number;
}

interface BuiltChunk {
  piece: LevelPiece | undefined;
  /** The chunk and its neighbours, which hide some of its faces. */
  around: (Chunk | undefined)[];
}

const neighbourhood = ({ layer, chunk: { x, y } }: VisibleChunk) => [
  layer.chunkAt(x, y),
  layer.chunkAt(x - 1, y),
  layer.chunkAt(x + chunkSide, y),
  layer.chunkAt(x, y - 1),
  layer.chunkAt(x, y + chunkSide),
];

const keyOf = ({ layer, chunk }: VisibleChunk) => `${chunk.x},${chunk.y},${layer.name}`;

/**
 * Each chunk is one piece of the level. They are built nearest first, a few in each frame, and again if they change.
 */
export class TileRenderer {
  readonly #level: LevelBatch;
  readonly #built = new Map<string, BuiltChunk>();
  #queue: VisibleChunk[] = [];
  #vertices = 0;
  #lastScan: { terrain?: Terrain; revision: number; from: Vec3; at: number } = { revision: 0, from: zero, at: 0 };

  constructor(level: LevelBatch) {
    this.#level = level;
  }

  /** `sideView` says that walls are only seen from their fronts. */
  update(terrain: Terrain, focus: Vec3, sideView: boolean, now: number, seconds: number): void {
    const last = this.#lastScan;
    const changed = terrain !== last.terrain || terrain.tileRevision !== last.revision;
    if (now - last.at >= scanSeconds && (changed || distance(focus, last.from) > 8)) {
      this.#lastScan = { terrain, revision: terrain.tileRevision, from: focus, at: now };
      this.#scanChunks(terrain, focus);
    }
    const deadline = performance.now() + 1000 * Math.max(minBuildSeconds, seconds / 4);
    for (let next; performance.now() < deadline && (next = this.#queue.pop());) this.#build(next, sideView);
  }

  #scanChunks(terrain: Terrain, focus: Vec3): void {
    const near: VisibleChunk[] = [];
    [...terrain.layers.values()].forEach((layer, order) => {
      for (const chunk of layer.chunks.values()) {
        const { position, size } = layer.block(chunk.x, chunk.y, chunkSide, chunkSide);
        const gap = distance(position, focus) - length(size) / 2;
        if (gap < drawDistance) near.push({ layer, order, chunk, gap });
      }
    });

    const usual = this.#built.size > 0 ? this.#vertices / this.#built.size : 0;
    const unwanted = new Set(this.#built.keys());
    let vertices = 0;
    this.#queue = [];
    for (const visible of near.sort((a, b) => a.gap - b.gap)) {
      const built = this.#built.get(keyOf(visible));
      vertices += built ? (built.piece?.vertexCount ?? 0) : usual;
      if (vertices > maxVertices) break;
      unwanted.delete(keyOf(visible));
      if (!built || neighbourhood(visible).some((chunk, side) => chunk !== built.around[side]))
        this.#queue.push(visible);
    }
    this.#queue.reverse();
    for (const key of unwanted) this.#removeChunk(key);
  }

  #build(visible: VisibleChunk, sideView: boolean): void {
    const { layer, chunk, order } = visible;
    this.#removeChunk(keyOf(visible));
    if (this.#vertices > 1.2 * maxVertices) return;
    const current = layer.chunkAt(chunk.x, chunk.y) ?? chunk;
    const piece = this.#level.add(meshChunk(layer, current, order, sideView), layer.frame(chunk.x, chunk.y));
    this.#vertices += piece?.vertexCount ?? 0;
    this.#built.set(keyOf(visible), { piece, around: neighbourhood(visible) });
  }

  #removeChunk(key: string): void {
    const piece = this.#built.get(key)?.piece;
    this.#level.remove(piece);
    this.#vertices -= piece?.vertexCount ?? 0;
    this.#built.delete(key);
  }
}
