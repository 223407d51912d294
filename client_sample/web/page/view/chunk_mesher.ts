// A chunk's tiles as faces, in the frame of its first cell: x across, y against the rows, and z out of the plane.
import { add, along, lerp, normalized, sub, vec, type Vec3 } from "../../library/math.ts";
import { chunkSide, type Chunk, type TileLayer } from "../../library/geometry/tile_layer.ts";
import { edgesOf, type TilePolygon } from "../../library/geometry/tile_polygons.ts";
import { distanceToPolygon } from "../geometry/polygons.ts";
import type { wire } from "../../library/index.ts";
import { FaceList } from "./level_batch.ts";
import { dimmed, grass, ladderColor, ledgeColor, mixColors, tileColor } from "./palette.ts";
import { Pattern } from "./surface_material.ts";

const layerGap = 0.02; // later layers lie a little in front of earlier ones
const minGrassNormalY = 0.5; // the upward part of a normal

const at = ({ x, y }: Vec3, z: number) => vec(x, y, z);
const isWhole = (tile: wire.Tile | undefined) => tile?.solid === true && tile.polygons.length === 0;

function rectangle(centre: Vec3, width: number, height: number): Vec3[] {
  const corner = (x: number, y: number) => vec(centre.x + (x * width) / 2, centre.y + (y * height) / 2);
  return [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
}

class ChunkMesher {
  readonly faces = new FaceList();
  readonly #layer: TileLayer;
  readonly #chunk: Chunk;
  readonly #cell: Vec3;
  readonly #half: number;
  readonly #lift: number;
  readonly #sideView: boolean;
  readonly #colors = new Map<wire.Tile, number>();

  constructor(layer: TileLayer, chunk: Chunk, order: number, sideView: boolean) {
    this.#layer = layer;
    this.#chunk = chunk;
    this.#cell = layer.cellSize;
    this.#half = layer.depth / 2;
    this.#lift = layerGap * (order + 1);
    this.#sideView = sideView && layer.plane.isWall;
  }

  /** Equal neighbours in a row share their flat faces. */
  addRow(row: number): void {
    for (let first = 0, end = 1; first < chunkSide; first = end++) {
      const tile = this.#tileAt(first, row);
      if (!tile) continue;
      const merges = tile.solid ? isWhole(tile) : !tile.climbable;
      while (merges && end < chunkSide && this.#tileAt(end, row) === tile) end++;
      const run = rectangle(this.#middle((first + end - 1) / 2, row), (end - first) * this.#cell.x, this.#cell.y);
      if (isWhole(tile)) this.#addEnds(run, -this.#half, this.#half, this.#colorOf(tile), this.#patternOf(tile));
      if (tile.solid) for (let column = first; column < end; column++) this.#addSolid(tile, column, row);
      else if (!tile.climbable) this.#addDecoration(tile, run);
      if (tile.climbable && (this.#sideView || !tile.solid))
        for (let column = first; column < end; column++) this.#addLadder(this.#middle(column, row), isWhole(tile));
    }
  }

  #tileAt(column: number, row: number): wire.Tile | undefined {
    const { x, y, cells } = this.#chunk;
    const within = column >= 0 && column < chunkSide && row >= 0 && row < chunkSide;
    return within ? this.#layer.tiles[(cells[row * chunkSide + column] ?? 0) - 1] : this.#layer.at(x + column, y + row);
  }

  #middle(column: number, row: number): Vec3 {
    return vec(column * this.#cell.x, -row * this.#cell.y);
  }

  #colorOf(tile: wire.Tile): number {
    const color = this.#colors.get(tile) ?? tileColor(tile, this.#layer);
    this.#colors.set(tile, color);
    return color;
  }

  #patternOf({ name }: wire.Tile): Pattern {
    return this.#sideView && !/brick|wall|stone/i.test(name) ? Pattern.soil : Pattern.brick;
  }

  #addDecoration(tile: wire.Tile, corners: Vec3[]): void {
    // Clear of a character's back, however thin the layer is.
    const z = this.#lift - (this.#sideView ? Math.max(this.#half, 0.5) + 0.1 : this.#half);
    const color = this.#sideView ? dimmed(this.#colorOf(tile)) : this.#colorOf(tile);
    this.#addFace(corners, z, color, Pattern.plain);
  }

  #addSolid(tile: wire.Tile, column: number, row: number): void {
    const middle = this.#middle(column, row);
    for (const polygon of this.#layer.polygonsOf(tile)) {
      const color = polygon.oneWay ? mixColors(this.#colorOf(tile), ledgeColor, 0.8) : this.#colorOf(tile);
      const pattern = polygon.oneWay ? Pattern.plain : this.#patternOf(tile);
      // A character that jumps up through a ledge passes in front of it.
      const front = polygon.oneWay && this.#sideView ? Math.min(this.#half, 0.1) : this.#half;
      const corners = polygon.corners.map((corner) => add(middle, corner));
      if (!isWhole(tile)) this.#addEnds(corners, -this.#half, front, color, pattern);
      for (const [from, to] of edgesOf(corners)) {
        const out = normalized(vec(to.y - from.y, from.x - to.x));
        if (this.#isCovered(from, to, out, polygon)) continue;
        const walked = this.#sideView && out.y > minGrassNormalY;
        const top = polygon.oneWay ? mixColors(ledgeColor, 0xffffff, 0.35) : grass;
        this.#addSide(from, to, -this.#half, front, walked ? top : color, walked ? Pattern.plain : pattern);
        if (walked) this.#addTrim(from, to, front, top, polygon);
      }
    }
  }

  /** Whether other solid tiles lie against an edge near both its ends. */
  #isCovered(from: Vec3, to: Vec3, out: Vec3, { oneWay }: TilePolygon): boolean {
    return [0.1, 0.9].every((share) => {
      const point = along(lerp(from, to, share), out, this.#cell.y / 32);
      const [column, row] = [Math.round(point.x / this.#cell.x), Math.round(-point.y / this.#cell.y)];
      const tile = this.#tileAt(column, row);
      if (!tile?.solid || isWhole(tile)) return isWhole(tile);
      const local = sub(point, this.#middle(column, row));
      return this.#layer
        .polygonsOf(tile)
        .some((other) => (oneWay || !other.oneWay) && distanceToPolygon(other, local) < 0);
    });
  }

  /** A band under an edge that can be walked on. */
  #addTrim(from: Vec3, to: Vec3, front: number, color: number, { corners }: TilePolygon): void {
    const heights = corners.map(({ y }) => y);
    const drop = vec(0, -Math.min(this.#cell.y * 0.2, (Math.max(...heights) - Math.min(...heights)) * 0.4));
    this.#addFace([from, to, add(to, drop), add(from, drop)], front + layerGap, color, Pattern.plain);
  }

  #addLadder(middle: Vec3, onSolid: boolean): void {
    const { x: width, y: height } = this.#cell;
    const [half, steps] = [this.#half, [-height / 3, 0, height / 3]];
    if (this.#sideView) {
      const [z, bar] = [onSolid ? half + 0.05 : -0.4, Math.min(width, height) * 0.11];
      for (const side of [-1, 1]) this.#addBox(add(middle, vec(side * width * 0.36, 0, z)), vec(bar, height, bar));
      for (const step of steps) this.#addBox(add(middle, vec(0, step, z)), vec(width * 0.72, bar * 0.8, bar * 0.8));
    } else if (this.#layer.plane.isWall) {
      for (const side of [-1, 1]) this.#addBox(at(middle, side * half * 0.92), vec(0.1, height, 0.1));
      for (const step of steps) this.#addBox(add(middle, vec(0, step)), vec(0.07, 0.07, half * 1.84));
    } else {
      for (const side of [-1, 1]) this.#addBox(add(middle, vec(0, side * height * 0.46)), vec(0.1, 0.1, 2 * half));
      for (const step of [-1, 0, 1]) this.#addBox(at(middle, (step * half) / 1.5), vec(0.07, height * 0.92, 0.07));
    }
  }

  #addBox(centre: Vec3, size: Vec3): void {
    const corners = rectangle(centre, size.x, size.y);
    const [back, front] = [centre.z - size.z / 2, centre.z + size.z / 2];
    const color = this.#sideView ? ledgeColor : ladderColor;
    this.#addEnds(corners, back, front, color, Pattern.plain);
    for (const [from, to] of edgesOf(corners)) this.#addSide(from, to, back, front, color, Pattern.plain);
  }

  #addEnds(corners: Vec3[], back: number, front: number, color: number, pattern: Pattern): void {
    this.#addFace(corners, front, color, pattern);
    if (!this.#sideView) this.#addFace(corners.toReversed(), back, color, pattern);
  }

  #addFace(corners: Vec3[], z: number, color: number, pattern: Pattern): void {
    const raised = corners.map((corner) => at(corner, z));
    this.faces.add(raised, color, pattern);
  }

  #addSide(from: Vec3, to: Vec3, back: number, front: number, color: number, pattern: Pattern): void {
    this.faces.add([at(from, back), at(to, back), at(to, front), at(from, front)], color, pattern);
  }
}

/** `order` is the layer's among the layers, and `sideView` says that a wall is only ever seen from its front. */
export function meshChunk(layer: TileLayer, chunk: Chunk, order: number, sideView: boolean): FaceList {
  const mesher = new ChunkMesher(layer, chunk, order, sideView);
  for (let row = 0; row < chunkSide; row++) mesher.addRow(row);
  return mesher.faces;
}
