import type { JsonValue } from "@bufbuild/protobuf";
import type { SharedState } from "./described_world.ts";
import * as c from "./generated/helipad_h.ts";
import type { Pose, Vec3 } from "./math.ts";
import type * as wire from "./wire.ts";

export type Stance = "grounded" | "airborne" | "climbing" | "seated";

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
  shared: SharedState;
  description: wire.Description;
}

/** What a body's controller shows, for choosing an animation. */
export interface ControllerState {
  /** A character's. */
  height: number;
  /** All the fields for the predicted body, and the shared ones for any other. */
  state: Record<string, number | boolean>;
}

const stances: Partial<Record<number, Stance>> = {
  [c.HELIPAD_STANCE_GROUNDED]: "grounded",
  [c.HELIPAD_STANCE_AIRBORNE]: "airborne",
  [c.HELIPAD_STANCE_CLIMBING]: "climbing",
  [c.HELIPAD_STANCE_SEATED]: "seated",
};

export function makeEntity(description: wire.Description, shared: SharedState, state: c.HelipadEntity): Entity {
  return {
    id: state.id,
    name: description.name,
    kind: description.kind,
    data: description.data,
    shared,
    description,
    position: state.position,
    rotation: state.rotation,
    velocity: state.velocity,
    spin: state.spin,
    carrier: state.carrier,
    seat: state.seat < 0 ? undefined : state.seat,
    stance: stances[state.stance],
    progress: Number.isNaN(state.progress) ? undefined : state.progress,
    teleports: state.teleports,
  };
}

const equal = (a: Vec3, b: Vec3) => a.x === b.x && a.y === b.y && a.z === b.z;

/** Whether an entity of the previous scene is still right. */
export const isUnchanged = (entity: Entity, state: c.HelipadEntity): boolean =>
  state.changes === 0 &&
  equal(entity.velocity, state.velocity) &&
  equal(entity.spin, state.spin) &&
  entity.carrier === state.carrier &&
  (entity.seat ?? -1) === state.seat &&
  entity.stance === stances[state.stance] &&
  Object.is(entity.progress ?? NaN, state.progress);
