// Finds the floors and ladders near the sphere at the bottom of a character's capsule.
import { along, clamp, normalized, rotate, toLocal, up, vec, type Vec3 } from "../math.ts";
import { distanceTo, normalAt, convexPiecesNear, type SceneCollider } from "../geometry/colliders.ts";
import type * as wire from "../wire.ts";

export interface Floor {
  collider: SceneCollider;
  /** Of the feet when they rest on it. */
  height: number;
  /** Of what they touch, which on an edge is higher. */
  contact: number;
  /** The upward part of the contact's normal. */
  up: number;
}

export const contactMargin = 0.005;
const ladderReach = 0.05;

/** How far a ball falls before it touches a convex collider. Nothing if it misses, or starts inside. */
function fallDistance(collider: SceneCollider, ball: Vec3, radius: number, limit: number): number | undefined {
  const maxSteps = 8;
  for (let step = 0, fallen = 0; step < maxSteps && fallen <= limit; step++) {
    const centre = along(ball, up, -fallen);
    const gap = distanceTo(collider, centre) - radius;
    if (gap < -contactMargin) return undefined;
    const approach = normalAt(collider, centre).y;
    if (approach < 0.01) return undefined;
    fallen += gap / approach;
    if (gap < contactMargin / 10) return fallen;
  }
  return undefined;
}

/** Each floor on which the feet could rest, from `above` them to `below` them; the highest first. */
export function floorsNear(
  colliders: readonly SceneCollider[],
  { radius, maxSlope }: wire.CharacterSettings,
  feet: Vec3,
  above: number,
  below: number,
): Floor[] {
  const [ball, depth] = [along(feet, up, radius + above), above + below];
  const floors: Floor[] = [];
  for (const collider of convexPiecesNear(colliders, along(ball, up, -depth / 2), radius + depth / 2 + contactMargin)) {
    const fallen = fallDistance(collider, ball, radius, depth);
    if (fallen === undefined) continue;
    const centre = along(ball, up, -fallen);
    const normal = normalAt(collider, centre);
    const point = along(centre, normal, -radius);
    // On an edge the contact's normal leans, so the slope is read a little further in.
    const probe = along(along(point, normalized(vec(normal.x, 0, normal.z)), -0.02), up, 0.01);
    const face = normalAt(collider, probe).y;
    const flatness = Math.max(normal.y, collider.triangle ? Math.abs(face) : face);
    if (flatness < Math.cos(maxSlope) - 1e-3) continue;
    // Of a ladder, only the very top is stood on.
    if (
      collider.passable &&
      colliders.some((other) => other.climbable && distanceTo(other, along(probe, up, 0.05)) <= 0)
    )
      continue;
    floors.push({ collider, height: centre.y - radius, contact: point.y - radius * (1 - flatness), up: normal.y });
  }
  return floors.sort((a, b) => b.height - a.height);
}

/** False for a one-way floor that feet at `from` are passing through, or meet from the side. */
export function supportsFromAbove(
  colliders: readonly SceneCollider[],
  floor: Floor,
  radius: number,
  from: Vec3,
  slack: number,
): boolean {
  const minNormalY = 0.65;
  if (!floor.collider.oneWay) return true;
  // The ledge's next tile would catch the round foot on its corner.
  const passing = convexPiecesNear(colliders, along(from, up, radius), radius - slack).some(({ oneWay }) => oneWay);
  return floor.up >= minNormalY && (!passing || floor.contact <= from.y + contactMargin / 2);
}

/** A ladder beside a character's round foot, and within its arm's reach. */
export function ladderAt(colliders: readonly SceneCollider[], radius: number, feet: Vec3): SceneCollider | undefined {
  const ball = along(feet, up, radius);
  const isBeside = (collider: SceneCollider) =>
    distanceTo(collider, ball) <= 0 || Math.abs(normalAt(collider, ball).y) < 0.05;
  return colliders.find(
    (collider) => collider.climbable && distanceTo(collider, ball) < radius + ladderReach && isBeside(collider),
  );
}

/** The horizontal offset that would put a character wholly within a ladder. */
export function offsetIntoLadder(ladder: SceneCollider, radius: number, feet: Vec3): Vec3 {
  const here = toLocal(ladder, feet);
  const inwards = (axis: "x" | "z") => {
    const room = Math.max(ladder.size[axis] / 2 - radius, 0);
    return clamp(here[axis], -room, room) - here[axis];
  };
  return { ...rotate(ladder.rotation, vec(inwards("x"), 0, inwards("z"))), y: 0 };
}
