import type { Terrain } from "../../library/index.ts";
import { distance, length, zero, type Vec3 } from "../../library/math.ts";
import { chunkSide, type Chunk, type TileLayer } from "../../library/tile_layer.ts";
import type { Level, Piece } from "./level.ts";
import { facesOf } from "./tile_faces.ts";

const farthestDrawn = 400;
/** Of a huge and ragged map, only the nearest chunks are drawn. */
const mostVertices = 1_500_000;
const surveySeconds = 0.25;
const leastBuildSeconds = 0.004;

interface Wanted {
  layer: TileLayer;
  order: number;
  chunk: Chunk;
  gap: number;
}

interface Built {
  piece: Piece | undefined;
  /** The chunk and its neighbours, which hide some of its faces. */
  around: (Chunk | undefined)[];
}

const neighbourhood = ({ layer, chunk: { x, y } }: Wanted) => [
  layer.chunkAt(x, y),
  layer.chunkAt(x - 1, y),
  layer.chunkAt(x + chunkSide, y),
  layer.chunkAt(x, y - 1),
  layer.chunkAt(x, y + chunkSide),
];

const keyOf = ({ layer, chunk }: Wanted) => `${chunk.x},${chunk.y},${layer.name}`;

/** Each chunk is one piece of the level. They are built nearest first, a few in each frame, and again if they change. */
export class Tiles {
  readonly #level: Level;
  readonly #built = new Map<string, Built>();
  #queue: Wanted[] = [];
  #vertices = 0;
  #surveyed: { terrain?: Terrain; revision: number; from: Vec3; at: number } = { revision: 0, from: zero, at: 0 };

  constructor(level: Level) {
    this.#level = level;
  }

  /** `sideOn` says that walls are only seen from their fronts. */
  update(terrain: Terrain, focus: Vec3, sideOn: boolean, now: number, seconds: number): void {
    const last = this.#surveyed;
    const changed = terrain !== last.terrain || terrain.tileRevision !== last.revision;
    if (now - last.at >= surveySeconds && (changed || distance(focus, last.from) > 8)) {
      this.#surveyed = { terrain, revision: terrain.tileRevision, from: focus, at: now };
      this.#survey(terrain, focus);
    }
    const deadline = performance.now() + 1000 * Math.max(leastBuildSeconds, seconds / 4);
    for (let next; performance.now() < deadline && (next = this.#queue.pop());) this.#build(next, sideOn);
  }

  #survey(terrain: Terrain, focus: Vec3): void {
    const near: Wanted[] = [];
    [...terrain.layers.values()].forEach((layer, order) => {
      for (const chunk of layer.chunks.values()) {
        const { position, size } = layer.block(chunk.x, chunk.y, chunkSide, chunkSide);
        const gap = distance(position, focus) - length(size) / 2;
        if (gap < farthestDrawn) near.push({ layer, order, chunk, gap });
      }
    });

    const usual = this.#built.size > 0 ? this.#vertices / this.#built.size : 0;
    const unwanted = new Set(this.#built.keys());
    let vertices = 0;
    this.#queue = [];
    for (const wanted of near.sort((a, b) => a.gap - b.gap)) {
      const built = this.#built.get(keyOf(wanted));
      vertices += built ? (built.piece?.vertexCount ?? 0) : usual;
      if (vertices > mostVertices) break;
      unwanted.delete(keyOf(wanted));
      if (!built || neighbourhood(wanted).some((chunk, side) => chunk !== built.around[side])) this.#queue.push(wanted);
    }
    this.#queue.reverse();
    for (const key of unwanted) this.#forget(key);
  }

  #build(wanted: Wanted, sideOn: boolean): void {
    const { layer, chunk, order } = wanted;
    this.#forget(keyOf(wanted));
    if (this.#vertices > 1.2 * mostVertices) return;
    const current = layer.chunkAt(chunk.x, chunk.y) ?? chunk;
    const piece = this.#level.add(facesOf(layer, current, order, sideOn), layer.frame(chunk.x, chunk.y));
    this.#vertices += piece?.vertexCount ?? 0;
    this.#built.set(keyOf(wanted), { piece, around: neighbourhood(wanted) });
  }

  #forget(key: string): void {
    const piece = this.#built.get(key)?.piece;
    this.#level.remove(piece);
    this.#vertices -= piece?.vertexCount ?? 0;
    this.#built.delete(key);
  }
}
