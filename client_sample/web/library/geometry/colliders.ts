// Distances to shapes: enough to keep a predicted character out of a wall, without a physics engine.
import type { Entity } from "../entity.ts";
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
} from "../math.ts";
import { distanceToTriangle, Mesh, nearestOn, type Triangle } from "./mesh.ts";
import type { Terrain } from "./terrain.ts";
import type { TileLayer } from "./tile_layer.ts";
import { distanceToPolygon, type TilePolygon } from "./tile_polygons.ts";
import type * as wire from "../wire.ts";

export interface SceneCollider extends Pose {
  /** A shape's, or "triangle" or "prism". */
  type: string;
  /** Of its bounding box. */
  size: Vec3;
  velocity: Vec3;
  mesh?: Mesh;
  triangle?: Triangle;
  /** A prism's, which reaches along z. */
  polygon?: TilePolygon;
  oneWay?: boolean;
  climbable?: boolean;
  /** It stops nothing, and is only there to be climbed. */
  passable?: boolean;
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

export function colliderOf({ kind, position, rotation, velocity, description }: Entity): SceneCollider {
  const { shape, oneWay, climbable } = description;
  const size = sizeOf(shape);
  const centre = kind === "character" ? along(position, vec(0, size.y), 0.5) : position;
  const mesh = shape?.triangles.length ? Mesh.of(shape) : undefined;
  return { type: shape?.type ?? "box", size, position: centre, rotation, velocity, mesh, oneWay, climbable };
}

/** Negative inside. A mesh has no inside. */
export function distanceTo(collider: SceneCollider, point: Vec3): number {
  const local = toLocal(collider, point);
  const { type, size, mesh, triangle, polygon } = collider;
  if (triangle) return distanceToTriangle(triangle, local);
  if (mesh) {
    const beyond = type === "convex" ? mesh.distanceBeyondFaces(local) : Infinity;
    return beyond <= 0 ? beyond : mesh.distanceTo(local);
  }
  const { x, y, z } = local;
  if (polygon) {
    const [beside, behind] = [distanceToPolygon(polygon, local), Math.abs(z) - size.z / 2];
    return Math.hypot(Math.max(beside, 0), Math.max(behind, 0)) + Math.min(Math.max(beside, behind), 0);
  }
  const above = Math.abs(y) - size.y / 2;
  if (type === "sphere" || type === "capsule") return length(vec(x, Math.max(above + size.x / 2, 0), z)) - size.x / 2;
  const beside = type === "cylinder" ? Math.hypot(x, z) - size.x / 2 : Math.abs(x) - size.x / 2;
  const behind = type === "cylinder" ? -Infinity : Math.abs(z) - size.z / 2;
  const outside = length(vec(Math.max(beside, 0), Math.max(above, 0), Math.max(behind, 0)));
  return outside + Math.min(Math.max(beside, above, behind), 0);
}

/** The outward normal of a collider, at a point near its surface. */
export function normalAt(collider: SceneCollider, point: Vec3): Vec3 {
  if (collider.triangle)
    return normalized(sub(point, toWorld(collider, nearestOn(collider.triangle, toLocal(collider, point)))));
  const slope = (axis: Vec3) =>
    distanceTo(collider, along(point, axis, 1e-3)) - distanceTo(collider, along(point, axis, -1e-3));
  return normalized(vec(slope(vec(1)), slope(vec(0, 1)), slope(vec(0, 0, 1))));
}

/** How far a ball can go along a unit direction before it touches a collider, up to `limit`. */
export function castSphere(
  collider: SceneCollider,
  from: Vec3,
  direction: Vec3,
  radius: number,
  limit: number,
): number {
  const [contactMargin, maxSteps] = [0.005, 128];
  for (let step = 0, travelled = 0; step < maxSteps && travelled < limit; step++) {
    const gap = distanceTo(collider, along(from, direction, travelled)) - radius;
    if (gap < contactMargin) return clamp(travelled, 0, limit);
    travelled += gap;
  }
  return limit;
}

// A quick test that is true for every collider within reach, and for some others.
const mayOverlap = ({ position, size }: Pick<SceneCollider, "position" | "size">, point: Vec3, reach: number) =>
  distance(position, point) < length(size) / 2 + reach;

/** The convex pieces of some colliders that come within `reach` of a point. */
export function convexPiecesNear(colliders: readonly SceneCollider[], point: Vec3, reach: number): SceneCollider[] {
  return colliders.flatMap((collider) => {
    if (!mayOverlap(collider, point, reach)) return [];
    if (collider.type !== "mesh" || !collider.mesh) return distanceTo(collider, point) < reach ? [collider] : [];
    return collider.mesh
      .near(toLocal(collider, point), reach)
      .map((triangle) => ({ ...collider, type: "triangle", triangle }));
  });
}

function collidersOfTile(layer: TileLayer, tile: wire.Tile, x: number, y: number): SceneCollider[] {
  const { solid, climbable } = tile;
  if (!solid || tile.polygons.length === 0)
    return [{ type: "box", velocity: zero, climbable, passable: !solid, ...layer.block(x, y) }];
  const { x: width, y: height } = layer.cellSize;
  const size = vec(width + 2 * layer.overhang, height + 2 * layer.overhang, layer.depth);
  const prism = { type: "prism", velocity: zero, climbable, size, ...layer.frame(x, y) };
  return layer.polygonsOf(tile).map((polygon) => ({ ...prism, polygon, oneWay: polygon.oneWay }));
}

/** What a character would bump into, or could climb, within `reach` of a point. */
export function collidersNear(
  entities: Iterable<Entity>,
  terrain: Terrain,
  point: Vec3,
  reach: number,
): SceneCollider[] {
  const colliders: SceneCollider[] = [];
  for (const entity of entities) {
    const { kind, position, description } = entity;
    if (
      kind !== "mob" &&
      kind !== "character" &&
      mayOverlap({ position, size: sizeOf(description.shape) }, point, reach)
    )
      colliders.push({ ...colliderOf(entity), passable: description.climbable });
  }
  for (const layer of terrain.layers.values()) {
    if (!layer.tiles.some((tile) => tile.solid || tile.climbable)) continue;
    for (const { x, y, tile } of layer.near(point, reach + Math.min(layer.overhang, reach))) {
      if (tile.solid || tile.climbable) colliders.push(...collidersOfTile(layer, tile, x, y));
    }
  }
  return colliders.filter((collider) => distanceTo(collider, point) < reach);
}
