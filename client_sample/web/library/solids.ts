// Distances to shapes: enough to keep a guess out of a wall, and no physics.
import type { Entity } from "./entity.ts";
import { along, clamp, length, normalized, toLocal, vec, vecOf, zero, type Pose, type Vec3 } from "./math.ts";
import type { Terrain } from "./terrain.ts";
import type * as wire from "./wire.ts";

export interface Solid extends Pose {
  /** Anything but a sphere, capsule or cylinder counts as a box. */
  type: string;
  /** Of its bounding box. */
  size: Vec3;
  velocity: Vec3;
}

export function sizeOf(shape: wire.Shape | undefined): Vec3 {
  if (!shape) return zero;
  const width = shape.radius * 2;
  if (shape.type === "sphere") return vec(width, width, width);
  return shape.type === "capsule" || shape.type === "cylinder" ? vec(width, shape.height, width) : vecOf(shape.size);
}

export function solidOf({ kind, position, rotation, velocity, description: { shape } }: Entity): Solid {
  const size = sizeOf(shape);
  const centre = kind === "character" ? along(position, vec(0, size.y), 0.5) : position;
  return { type: shape?.type ?? "box", size, position: centre, rotation, velocity };
}

/** Negative inside. */
export function gapTo(solid: Solid, point: Vec3): number {
  const { x, y, z } = toLocal(solid, point);
  const { type, size } = solid;
  const above = Math.abs(y) - size.y / 2;
  if (type === "sphere" || type === "capsule") return length(vec(x, Math.max(above + size.x / 2, 0), z)) - size.x / 2;
  const beside = type === "cylinder" ? Math.hypot(x, z) - size.x / 2 : Math.abs(x) - size.x / 2;
  const behind = type === "cylinder" ? -Infinity : Math.abs(z) - size.z / 2;
  const outside = length(vec(Math.max(beside, 0), Math.max(above, 0), Math.max(behind, 0)));
  return outside + Math.min(Math.max(beside, above, behind), 0);
}

/** The way out of a solid, from a point near its surface. */
export function normalAt(solid: Solid, point: Vec3): Vec3 {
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

/** What a character would bump into within `reach` of a point. */
export function solidsNear(entities: Iterable<Entity>, terrain: Terrain, point: Vec3, reach: number): Solid[] {
  const solids: Solid[] = [];
  for (const entity of entities) {
    if (entity.kind !== "mob" && entity.kind !== "character" && !entity.description.climbable)
      solids.push(solidOf(entity));
  }
  for (const layer of terrain.layers.values()) {
    if (!layer.tiles.some((tile) => tile.solid)) continue;
    for (const { x, y, tile } of layer.near(point, reach)) {
      if (tile.solid) solids.push({ type: "box", velocity: zero, ...layer.block(x, y) });
    }
  }
  return solids.filter((solid) => gapTo(solid, point) < reach);
}
