// What a character's round foot finds: floors and ladders.
import { along, clamp, normalized, rotate, toLocal, up, vec, type Vec3 } from "./math.ts";
import { gapTo, normalAt, piecesNear, type Solid } from "./solids.ts";
import type * as wire from "./wire.ts";

export interface Floor {
  solid: Solid;
  /** Of the feet when they rest on it. */
  height: number;
  /** Of what they touch, which on an edge is higher. */
  contact: number;
  /** The upward part of the contact's normal. */
  up: number;
}

export const touching = 0.005;
const armsReach = 0.05;

/** How far a ball falls before it touches a convex solid. Nothing if it misses, or starts inside. */
function fallOnto(solid: Solid, ball: Vec3, radius: number, most: number): number | undefined {
  const mostSteps = 8;
  for (let step = 0, fallen = 0; step < mostSteps && fallen <= most; step++) {
    const centre = along(ball, up, -fallen);
    const gap = gapTo(solid, centre) - radius;
    if (gap < -touching) return undefined;
    const approach = normalAt(solid, centre).y;
    if (approach < 0.01) return undefined;
    fallen += gap / approach;
    if (gap < touching / 10) return fallen;
  }
  return undefined;
}

/** Each floor on which the feet could rest, from `above` them to `below` them; the highest first. */
export function floorsNear(
  solids: readonly Solid[],
  { radius, maxSlope }: wire.CharacterSettings,
  feet: Vec3,
  above: number,
  below: number,
): Floor[] {
  const [ball, depth] = [along(feet, up, radius + above), above + below];
  const floors: Floor[] = [];
  for (const solid of piecesNear(solids, along(ball, up, -depth / 2), radius + depth / 2 + touching)) {
    const fallen = fallOnto(solid, ball, radius, depth);
    if (fallen === undefined) continue;
    const centre = along(ball, up, -fallen);
    const normal = normalAt(solid, centre);
    const point = along(centre, normal, -radius);
    // On an edge the contact's normal leans, so the slope is read a little further in.
    const inland = along(along(point, normalized(vec(normal.x, 0, normal.z)), -0.02), up, 0.01);
    const face = normalAt(solid, inland).y;
    const flatness = Math.max(normal.y, solid.triangle ? Math.abs(face) : face);
    if (flatness < Math.cos(maxSlope) - 1e-3) continue;
    // Of a ladder, only the very top is stood on.
    if (solid.open && solids.some((other) => other.climbable && gapTo(other, along(inland, up, 0.05)) <= 0)) continue;
    floors.push({ solid, height: centre.y - radius, contact: point.y - radius * (1 - flatness), up: normal.y });
  }
  return floors.sort((a, b) => b.height - a.height);
}

/** False for a one-way floor that feet at `from` are passing through, or meet from the side. */
export function holdsFromAbove(
  solids: readonly Solid[],
  floor: Floor,
  radius: number,
  from: Vec3,
  slack: number,
): boolean {
  const leastUp = 0.65;
  if (!floor.solid.oneWay) return true;
  // The ledge's next tile would catch the round foot on its corner.
  const passing = piecesNear(solids, along(from, up, radius), radius - slack).some(({ oneWay }) => oneWay);
  return floor.up >= leastUp && (!passing || floor.contact <= from.y + touching / 2);
}

/** A ladder beside a character's round foot, and within its arm's reach. */
export function ladderAt(solids: readonly Solid[], radius: number, feet: Vec3): Solid | undefined {
  const ball = along(feet, up, radius);
  const isBeside = (solid: Solid) => gapTo(solid, ball) <= 0 || Math.abs(normalAt(solid, ball).y) < 0.05;
  return solids.find((solid) => solid.climbable && gapTo(solid, ball) < radius + armsReach && isBeside(solid));
}

/** The level way to where a character is wholly within a ladder. */
export function wayInto(ladder: Solid, radius: number, feet: Vec3): Vec3 {
  const here = toLocal(ladder, feet);
  const inwards = (axis: "x" | "z") => {
    const room = Math.max(ladder.size[axis] / 2 - radius, 0);
    return clamp(here[axis], -room, room) - here[axis];
  };
  return { ...rotate(ladder.rotation, vec(inwards("x"), 0, inwards("z"))), y: 0 };
}
