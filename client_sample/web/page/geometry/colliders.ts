// Distances to shapes: enough to keep the camera out of a wall, and to pick an entity with the mouse.
import type { TileLayer } from "../../library/geometry/tile_layer.ts";
import type { TilePolygon } from "../../library/geometry/tile_polygons.ts";
import type { Entity, Terrain, wire } from "../../library/index.ts";
import { along, clamp, distance, length, toLocal, vec, vecOf, zero, type Pose, type Vec3 } from "../../library/math.ts";
import { isSensor } from "../models.ts";
import { Mesh } from "./mesh.ts";
import { distanceToPolygon } from "./polygons.ts";

export interface SceneCollider extends Pose {
  /** A shape's, or "prism". */
  type: string;
  /** Of its bounding box. */
  size: Vec3;
  mesh?: Mesh;
  /** A prism's, which reaches along z. */
  polygon?: TilePolygon;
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

export function colliderOf({ kind, position, rotation, description }: Entity): SceneCollider {
  const { shape } = description;
  const size = sizeOf(shape);
  const centre = kind === "character" ? along(position, vec(0, size.y), 0.5) : position;
  const mesh = shape?.triangles.length ? Mesh.of(shape) : undefined;
  return { type: shape?.type ?? "box", size, position: centre, rotation, mesh };
}

/** Negative inside. A mesh has no inside. */
export function distanceTo(collider: SceneCollider, point: Vec3): number {
  const local = toLocal(collider, point);
  const { type, size, mesh, polygon } = collider;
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

function collidersOfTile(layer: TileLayer, tile: wire.Tile, x: number, y: number): SceneCollider[] {
  if (tile.polygons.length === 0) return [{ type: "box", ...layer.block(x, y) }];
  const { x: width, y: height } = layer.cellSize;
  const size = vec(width + 2 * layer.overhang, height + 2 * layer.overhang, layer.depth);
  return layer.polygonsOf(tile).map((polygon) => ({ type: "prism", size, polygon, ...layer.frame(x, y) }));
}

/** The solid things within `reach` of a point. Ladders, mobs, triggers and characters are not solid. */
export function collidersNear(
  entities: Iterable<Entity>,
  terrain: Terrain,
  point: Vec3,
  reach: number,
): SceneCollider[] {
  const colliders: SceneCollider[] = [];
  for (const entity of entities) {
    const { kind, position, description } = entity;
    const isSolid = !isSensor(entity) && kind !== "character" && !description.climbable;
    if (isSolid && mayOverlap({ position, size: sizeOf(description.shape) }, point, reach))
      colliders.push(colliderOf(entity));
  }
  for (const layer of terrain.layers.values()) {
    if (!layer.tiles.some((tile) => tile.solid)) continue;
    for (const { x, y, tile } of layer.near(point, reach + Math.min(layer.overhang, reach))) {
      if (tile.solid) colliders.push(...collidersOfTile(layer, tile, x, y));
    }
  }
  return colliders.filter((collider) => distanceTo(collider, point) < reach);
}
