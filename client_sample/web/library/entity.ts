import type { JsonValue } from "@bufbuild/protobuf";
import {
  add,
  compose,
  cross,
  lerp,
  quatOf,
  rotate,
  scale,
  slerp,
  sub,
  vecOf,
  zero,
  type Pose,
  type Vec3,
} from "./math.ts";
import type { EntityState } from "./replication/state_codec.ts";
import type * as wire from "./wire.ts";

const stances = [undefined, "grounded", "airborne", "climbing", "seated"] as const;
export type Stance = NonNullable<(typeof stances)[number]>;

/** Where an entity is, and how it moves. */
export interface Placement extends Pose {
  velocity: Vec3;
  /** Known only for kinematic entities and their riders. */
  spin: Vec3;
  /** The deck or vehicle that it rides, or 0. */
  carrier: number;
  seat?: number;
  stance?: Stance;
  /** A follower's distance along its path. */
  progress?: number;
  /** Changes when it is teleported. */
  teleports: number;
}

export interface Entity extends Placement {
  id: number;
  name: string;
  kind: string;
  /** Custom data for the game, or null. */
  data: JsonValue;
  description: wire.Description;
}

/** In the frame of its carrier. */
export function placementOf(state: EntityState): Placement {
  const parts = state.rotation.map((part) => part / 1024);
  const largest = Math.sqrt(Math.max(0, 1 - Math.hypot(...parts) ** 2));
  return {
    position: scale(vecOf(state.position), 1 / 256),
    rotation: quatOf(parts.toSpliced(state.omitted, 0, largest)),
    velocity: scale(vecOf(state.velocity), 1 / 32),
    spin: zero,
    carrier: state.carrier,
    seat: state.seat === 0 ? undefined : state.seat - 1,
    stance: stances[state.stance],
    teleports: state.teleports,
  };
}

/** The velocity of a point that is fixed to `frame`. */
export const velocityAt = (frame: Placement, point: Vec3): Vec3 =>
  add(frame.velocity, cross(frame.spin, sub(point, frame.position)));

/** Converts `local`, which is relative to `frame`, to world space. */
export function composePlacement(frame: Placement, local: Placement): Placement {
  const { position, rotation } = compose(frame, local);
  const velocity = add(velocityAt(frame, position), rotate(frame.rotation, local.velocity));
  return { ...local, position, rotation, velocity, spin: frame.spin };
}

/** Fields that cannot be interpolated are copied from `from`. */
export const blend = (from: Placement, to: Placement, fraction: number): Placement => ({
  ...from,
  position: lerp(from.position, to.position, fraction),
  rotation: slerp(from.rotation, to.rotation, fraction),
  velocity: lerp(from.velocity, to.velocity, fraction),
});
