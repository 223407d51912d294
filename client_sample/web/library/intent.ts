import { attitude, rotate, vec, type Vec3 } from "./math.ts";
import type { Plane } from "./plane.ts";

/** What a steer asks of a character on foot. */
export interface Steering {
  /** In the world's axes. */
  wish: Vec3;
  climb: number;
  /** A jump would be a drop through a one-way ledge. */
  down?: boolean;
  /** It leads sideways off a ladder. */
  letsGo?: boolean;
}

/** What the player asked for from a tick on. */
export interface Intent extends Steering {
  tick: number;
  jump: boolean;
}

// As in server/sim/characters.cpp.
const leastSteer = 0.2;
const diagonal = 0.9;
const steeringDown = -0.5;

/** `wall` is a side-scroller's. */
export function steeringOf(right: number, forward: number, yaw: number, wall: Plane | undefined): Steering {
  const excess = Math.max(1, Math.hypot(right, forward));
  const [x, y] = [right / excess, forward / excess];
  const down = y < steeringDown;
  if (!wall) return { wish: rotate(attitude(yaw), vec(x, 0, -y)), climb: y, down };
  const sideways = Math.abs(x) * diagonal > Math.abs(y);
  const climb = sideways || Math.abs(y) < leastSteer ? 0 : y;
  return { wish: rotate(wall.pose.rotation, vec(x)), climb, down, letsGo: sideways && Math.abs(x) >= leastSteer };
}
