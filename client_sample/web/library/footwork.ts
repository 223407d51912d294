// What a character's round foot finds: floors and ladders.
import { along, normalized, up, vec, type Vec3 } from "./math.ts";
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
    const flatness = Math.max(normal.y, Math.abs(normalAt(solid, inland).y));
    if (flatness < Math.cos(maxSlope) - 1e-3) continue;
    // Of a ladder, only the very top is stood on.
    if (solid.open && solids.some((other) => other.climbable && gapTo(other, along(inland, up, 0.05)) <= 0)) continue;
    floors.push({ solid, height: centre.y - radius, contact: point.y - radius * (1 - flatness), up: normal.y });
  }
  return floors.sort((a, b) => b.height - a.height);
}

/** Whether a ladder is within arm's reach of a character, at some height above its feet. */
export function reachesLadder(solids: readonly Solid[], radius: number, feet: Vec3, height: number): boolean {
  const hand = along(feet, up, height);
  const isLevel = (solid: Solid) => gapTo(solid, hand) <= 0 || Math.abs(normalAt(solid, hand).y) < 0.05;
  return solids.some((solid) => solid.climbable && gapTo(solid, hand) < radius + armsReach && isLevel(solid));
}
