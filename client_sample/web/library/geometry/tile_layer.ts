import { attitude, multiply, scale, vec, type Pose, type Vec3 } from "../math.ts";
import type { Plane } from "./plane.ts";
import { polygonsOf, type TilePolygon } from "./tile_polygons.ts";
import type * as wire from "../wire.ts";

export const chunkSide = 32;

const faceUp = attitude(0, -Math.PI / 2);

export interface Chunk {
  /** Its first cell. */
  x: number;
  y: number;
  /** Row by row: 0 for empty, or n for the layer's nth tile. */
  cells: Uint16Array;
}

/** A sparse grid of tiles on a plane. */
export class TileLayer {
  readonly name: string;
  readonly plane: Plane;
  readonly tiles: readonly wire.Tile[];
  readonly depth: number;
  /** How many metres the polygons of its tiles reach beyond their cells. */
  readonly overhang: number;
  readonly chunks = new Map<string, Chunk>();
  readonly #tileSize: Vec3;
  readonly #offset: Vec3;
  readonly #polygons = new Map<wire.Tile, TilePolygon[]>();

  constructor(layer: wire.TileLayer, plane: Plane) {
    this.name = layer.name;
    this.plane = plane;
    this.tiles = layer.tiles;
    this.depth = layer.depth;
    this.#tileSize = vec(layer.tileSize[0], layer.tileSize[1]);
    this.#offset = vec(layer.offset[0], layer.offset[1]);
    const beyond = (value: number, index: number) => Math.max(-value, value - (layer.tileSize[index % 2] ?? 0));
    const reaches = layer.tiles.flatMap(({ polygons }) => polygons.flatMap(({ points }) => points.map(beyond)));
    this.overhang = reaches.reduce((largest, pixels) => Math.max(largest, pixels), 0) / plane.pixelsPerMeter;
  }

  setChunk({ x, y, runs }: wire.TileChunk): void {
    const cells = new Uint16Array(chunkSide * chunkSide);
    for (let index = 0, filled = 0; index < runs.length; index += 2) {
      cells.fill(runs[index + 1] ?? 0, filled, (filled += runs[index] ?? 0));
    }
    this.chunks.set(`${x},${y}`, { x: x * chunkSide, y: y * chunkSide, cells });
  }

  /** In metres. */
  get cellSize(): Vec3 {
    return scale(this.#tileSize, 1 / this.plane.pixelsPerMeter);
  }

  /** The collision polygons of a solid tile, in the `frame` of its cell. */
  polygonsOf(tile: wire.Tile): readonly TilePolygon[] {
    const polygons = this.#polygons.get(tile) ?? polygonsOf(tile, this.#tileSize, this.plane.pixelsPerMeter);
    this.#polygons.set(tile, polygons);
    return polygons;
  }

  /** At the middle of a cell's block, with x across, y against the rows, and z out of the plane. */
  frame(x: number, y: number): Pose {
    const { position, rotation } = this.block(x, y);
    return { position, rotation: this.plane.isWall ? rotation : multiply(rotation, faceUp) };
  }

  /** The one that holds a cell. */
  chunkAt(x: number, y: number): Chunk | undefined {
    return this.chunks.get(`${Math.floor(x / chunkSide)},${Math.floor(y / chunkSide)}`);
  }

  at(x: number, y: number): wire.Tile | undefined {
    const chunk = this.chunkAt(x, y);
    return chunk && this.tiles[(chunk.cells[(y - chunk.y) * chunkSide + x - chunk.x] ?? 0) - 1];
  }

  /** The filled cells within `reach` metres of a point, along each of the plane's axes. */
  *near(point: Vec3, reach: number): Generator<{ x: number; y: number; tile: wire.Tile }> {
    if (this.distanceTo(point) > reach) return;
    const centre = this.plane.toPixels(point);
    const pixels = reach * this.plane.pixelsPerMeter;
    const cell = (axis: "x" | "y", side: number) =>
      Math.floor((centre[axis] + side * pixels - this.#offset[axis]) / this.#tileSize[axis]);
    for (let y = cell("y", -1); y <= cell("y", 1); y++) {
      for (let x = cell("x", -1); x <= cell("x", 1); x++) {
        const tile = this.at(x, y);
        if (tile) yield { x, y, tile };
      }
    }
  }

  /** Metres from a point to the slab that the tiles fill; negative within it. */
  distanceTo(point: Vec3): number {
    return Math.abs(this.plane.toPixels(point).z - this.#middle) - this.depth / 2;
  }

  /** The box that a rectangle of cells fills in the world. */
  block(x: number, y: number, columns = 1, rows = 1): Pose & { size: Vec3 } {
    const [cell, { pixelsPerMeter, isWall, pose }] = [this.#tileSize, this.plane];
    const [width, height] = [(columns * cell.x) / pixelsPerMeter, (rows * cell.y) / pixelsPerMeter];
    const centre = vec(
      this.#offset.x + (x + columns / 2) * cell.x,
      this.#offset.y + (y + rows / 2) * cell.y,
      this.#middle,
    );
    const size = isWall ? vec(width, height, this.depth) : vec(width, this.depth, height);
    return { position: this.plane.toWorld(centre), rotation: pose.rotation, size };
  }

  get #middle(): number {
    return this.plane.isWall ? 0 : this.depth / 2;
  }
}
