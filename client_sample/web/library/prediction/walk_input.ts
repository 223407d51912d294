import { attitude, rotate, vec, type Vec3 } from "../math.ts";
import type { Plane } from "../geometry/plane.ts";

/** What a steer asks of a character on foot. */
export interface WalkInput {
  /** In the world's axes. */
  wish: Vec3;
  climb: number;
  /** A jump would be a drop through a one-way ledge. */
  down?: boolean;
  /** It leads sideways off a ladder. */
  leavesLadder?: boolean;
}

/** What the player asked for from a tick on. */
export interface TickInput extends WalkInput {
  tick: number;
  jump: boolean;
}

// As in core/movement/character_movement.cpp.
const minSteer = 0.2;
const diagonal = 0.9;
const steeringDown = -0.5;

/** `wall` is a side-scroller's. */
export function walkInputOf(right: number, forward: number, yaw: number, wall: Plane | undefined): WalkInput {
  const excess = Math.max(1, Math.hypot(right, forward));
  const [x, y] = [right / excess, forward / excess];
  const down = y < steeringDown;
  if (!wall) return { wish: rotate(attitude(yaw), vec(x, 0, -y)), climb: y, down };
  const sideways = Math.abs(x) * diagonal > Math.abs(y);
  const climb = sideways || Math.abs(y) < minSteer ? 0 : y;
  return { wish: rotate(wall.pose.rotation, vec(x)), climb, down, leavesLadder: sideways && Math.abs(x) >= minSteer };
}
