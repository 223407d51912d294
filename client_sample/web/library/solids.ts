// Distances to shapes: enough to keep a guess out of a wall, and no physics.
import type { Entity } from "./entity.ts";
import {
  along,
  clamp,
  distance,
  length,
  normalized,
  sub,
  toLocal,
  toWorld,
  vec,
  vecOf,
  zero,
  type Pose,
  type Vec3,
} from "./math.ts";
import { gapToTriangle, Mesh, nearestOn, type Triangle } from "./mesh.ts";
import type { Terrain } from "./terrain.ts";
import type { TileLayer } from "./tile_layer.ts";
import { gapToOutline, type Outline } from "./tile_shapes.ts";
import type * as wire from "./wire.ts";

export interface Solid extends Pose {
  /** A shape's, or "triangle" or "prism". */
  type: string;
  /** Of its bounding box. */
  size: Vec3;
  velocity: Vec3;
  mesh?: Mesh;
  triangle?: Triangle;
  /** A prism's, which reaches along z. */
  outline?: Outline;
  oneWay?: boolean;
  climbable?: boolean;
  /** It stops nothing, and is only there to be climbed. */
  open?: boolean;
}

const meshSizes = new WeakMap<wire.Shape, Vec3>();

function meshSizeOf(shape: wire.Shape): Vec3 {
  const known = meshSizes.get(shape);
  if (known) return known;
  const reach = [0, 0, 0];
  shape.vertices.forEach((value, index) => (reach[index % 3] = Math.max(reach[index % 3] ?? 0, Math.abs(value))));
  const size = vecOf(reach.map((half) => half * 2));
  meshSizes.set(shape, size);
  return size;
}

/** Of the smallest box that holds the shape and has its origin in the middle. */
export function sizeOf(shape: wire.Shape | undefined): Vec3 {
  if (!shape) return zero;
  if (shape.vertices.length > 0) return meshSizeOf(shape);
  const width = shape.radius * 2;
  if (shape.type === "sphere") return vec(width, width, width);
  return shape.type === "capsule" || shape.type === "cylinder" ? vec(width, shape.height, width) : vecOf(shape.size);
}

export function solidOf({ kind, position, rotation, velocity, description }: Entity): Solid {
  const { shape, oneWay, climbable } = description;
  const size = sizeOf(shape);
  const centre = kind === "character" ? along(position, vec(0, size.y), 0.5) : position;
  const mesh = shape?.triangles.length ? Mesh.of(shape) : undefined;
  return { type: shape?.type ?? "box", size, position: centre, rotation, velocity, mesh, oneWay, climbable };
}

/** Negative inside. A mesh has no inside. */
export function gapTo(solid: Solid, point: Vec3): number {
  const local = toLocal(solid, point);
  const { type, size, mesh, triangle, outline } = solid;
  if (triangle) return gapToTriangle(triangle, local);
  if (mesh) {
    const beyond = type === "convex" ? mesh.beyondFaces(local) : Infinity;
    return beyond <= 0 ? beyond : mesh.gapTo(local);
  }
  const { x, y, z } = local;
  if (outline) {
    const [beside, behind] = [gapToOutline(outline, local), Math.abs(z) - size.z / 2];
    return Math.hypot(Math.max(beside, 0), Math.max(behind, 0)) + Math.min(Math.max(beside, behind), 0);
  }
  const above = Math.abs(y) - size.y / 2;
  if (type === "sphere" || type === "capsule") return length(vec(x, Math.max(above + size.x / 2, 0), z)) - size.x / 2;
  const beside = type === "cylinder" ? Math.hypot(x, z) - size.x / 2 : Math.abs(x) - size.x / 2;
  const behind = type === "cylinder" ? -Infinity : Math.abs(z) - size.z / 2;
  const outside = length(vec(Math.max(beside, 0), Math.max(above, 0), Math.max(behind, 0)));
  return outside + Math.min(Math.max(beside, above, behind), 0);
}

/** The way out of a solid, from a point near its surface. */
export function normalAt(solid: Solid, point: Vec3): Vec3 {
  if (solid.triangle) return normalized(sub(point, toWorld(solid, nearestOn(solid.triangle, toLocal(solid, point)))));
  const slope = (axis: Vec3) => gapTo(solid, along(point, axis, 1e-3)) - gapTo(solid, along(point, axis, -1e-3));
  return normalized(vec(slope(vec(1)), slope(vec(0, 1)), slope(vec(0, 0, 1))));
}

/** How far a ball can go along a unit direction before it touches a solid, up to `most`. */
export function cast(solid: Solid, from: Vec3, direction: Vec3, radius: number, most: number): number {
  const [touching, mostSteps] = [0.005, 128];
  for (let step = 0, gone = 0; step < mostSteps && gone < most; step++) {
    const gap = gapTo(solid, along(from, direction, gone)) - radius;
    if (gap < touching) return clamp(gone, 0, most);
    gone += gap;
  }
  return most;
}

// Quick, and never false of a solid that is within reach.
const mayReach = ({ position, size }: Pick<Solid, "position" | "size">, point: Vec3, reach: number) =>
  distance(position, point) < length(size) / 2 + reach;

/** The convex pieces of some solids that come within `reach` of a point. */
export function piecesNear(solids: readonly Solid[], point: Vec3, reach: number): Solid[] {
  return solids.flatMap((solid) => {
    if (!mayReach(solid, point, reach)) return [];
    if (solid.type !== "mesh" || !solid.mesh) return gapTo(solid, point) < reach ? [solid] : [];
    return solid.mesh.near(toLocal(solid, point), reach).map((triangle) => ({ ...solid, type: "triangle", triangle }));
  });
}

function solidsOfTile(layer: TileLayer, tile: wire.Tile, x: number, y: number): Solid[] {
  const { solid, climbable } = tile;
  if (!solid || tile.polygons.length === 0)
    return [{ type: "box", velocity: zero, climbable, open: !solid, ...layer.block(x, y) }];
  const { x: width, y: height } = layer.cellSize;
  const size = vec(width + 2 * layer.overhang, height + 2 * layer.overhang, layer.depth);
  const prism = { type: "prism", velocity: zero, climbable, size, ...layer.frame(x, y) };
  return layer.outlinesOf(tile).map((outline) => ({ ...prism, outline, oneWay: outline.oneWay }));
}

/** What a character would bump into, or could climb, within `reach` of a point. */
export function solidsNear(entities: Iterable<Entity>, terrain: Terrain, point: Vec3, reach: number): Solid[] {
  const solids: Solid[] = [];
  for (const entity of entities) {
    const { kind, position, description } = entity;
    if (kind !== "mob" && kind !== "character" && mayReach({ position, size: sizeOf(description.shape) }, point, reach))
      solids.push({ ...solidOf(entity), open: description.climbable });
  }
  for (const layer of terrain.layers.values()) {
    if (!layer.tiles.some((tile) => tile.solid || tile.climbable)) continue;
    for (const { x, y, tile } of layer.near(point, reach + Math.min(layer.overhang, reach))) {
      if (tile.solid || tile.climbable) solids.push(...solidsOfTile(layer, tile, x, y));
    }
  }
  return solids.filter((solid) => gapTo(solid, point) < reach);
}
