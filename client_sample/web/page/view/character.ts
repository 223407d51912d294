import type { Entity } from "../../library/index.ts";
import {
  add,
  along,
  attitude,
  clamp,
  cross,
  length,
  rotate,
  sub,
  toLocal,
  toWorld,
  up,
  vec,
  type Vec3,
} from "../../library/math.ts";
import { sizeOf } from "../geometry/colliders.ts";
import type { PrimitiveRenderer } from "./primitive_renderer.ts";
import { colorOf, dark, white } from "./palette.ts";

// The model's own measures.
const height = 1.8;
const hip = 0.66;
const seatedHip = 0.2;

/** How far each limb swings forward, in radians, and how far the arms spread. */
interface Posture {
  legs: [number, number];
  arms: [number, number];
  spread: number;
}

function postureOf({ stance, id }: Entity, speed: number, now: number): Posture {
  const swing = Math.sin(now * 11 + id) * Math.min(speed / 5, 1) * 0.85;
  if (stance === "seated") return { legs: [1.45, 1.45], arms: [0.9, 0.9], spread: 0 };
  if (stance === "airborne") return { legs: [0.6, -0.4], arms: [0.2, -0.2], spread: 1.1 };
  if (stance === "climbing") return { legs: [0.5 + swing, 0.5 - swing], arms: [2.4 - swing, 2.4 + swing], spread: 0 };
  return { legs: [swing, -swing], arms: [-swing, swing], spread: 0.12 };
}

function limb(
  primitives: PrimitiveRenderer,
  color: number,
  end: number,
  joint: Vec3,
  size: Vec3,
  swing: number,
  spread: number,
): void {
  const turn = attitude(0, swing, spread);
  const down = rotate(turn, vec(0, -size.y));
  primitives.draw("pillow", color, size, { at: along(joint, down, 0.45), turn });
  primitives.draw("pillow", end, vec(size.x * 1.1, 0.18, size.z * 1.25), { at: along(joint, down, 0.88), turn });
}

/** A seat gives the feet of someone standing, who might not fit under the roof. */
function fitInCabin(primitives: PrimitiveRenderer, character: Entity, cabin: Entity, scaleFactor: number): void {
  const headroom = sizeOf(cabin.description.shape).y;
  const seatedHeight = height - hip + seatedHip;
  const fitted = Math.min(scaleFactor, (headroom * 0.72) / seatedHeight);
  const seat = toLocal(cabin, character.position);
  const position = toWorld(cabin, vec(seat.x, headroom * 0.36 - seatedHeight * fitted, seat.z));
  primitives.setFrame({ position, rotation: cabin.rotation }, fitted);
}

/** The velocity of a point that is fixed to the carrier. */
const velocityAt = (carrier: Entity, point: Vec3): Vec3 =>
  add(carrier.velocity, cross(carrier.spin, sub(point, carrier.position)));

export function drawCharacter(
  primitives: PrimitiveRenderer,
  character: Entity,
  currentHeight: number,
  carrier: Entity | undefined,
  now: number,
): void {
  const seated = character.stance === "seated";
  const scaleFactor = sizeOf(character.description.shape).y / height;
  if (seated && carrier?.kind === "helicopter") fitInCabin(primitives, character, carrier, scaleFactor);
  else primitives.setFrame(character, scaleFactor);

  const own = carrier ? sub(character.velocity, velocityAt(carrier, character.position)) : character.velocity;
  const { legs, arms, spread } = postureOf(character, length(own), now);
  const color = colorOf(character);
  // In a crouch the hips sink, and the legs reach forward.
  const hipHeight = seated ? seatedHip : clamp(hip + currentHeight / scaleFactor - height, seatedHip, hip);
  const bend = seated ? 0 : Math.acos(hipHeight / hip);
  const above = (rise: number, x = 0, z = 0) => along(vec(x, rise, z), up, hipHeight);
  primitives.draw("pillow", color, vec(0.56, 0.7, 0.38), { at: above(0.3) });
  primitives.draw("pillow", white, vec(0.4, 0.44, 0.22), { at: above(0.36, 0, 0.24) });
  primitives.draw("sphere", white, vec(0.56, 0.54, 0.56), { at: above(0.87) });
  primitives.draw("sphere", color, vec(0.3, 0.55, 0.58), { at: above(0.885) });
  primitives.draw("pillow", dark, vec(0.42, 0.24, 0.3), { at: above(0.87, 0, -0.17) });
  for (const [index, side] of [
    [0, -1],
    [1, 1],
  ] as const) {
    limb(
      primitives,
      0x35425e,
      dark,
      above(0.02, side * 0.14),
      vec(0.23, hip, 0.25),
      legs[index] * Math.cos(bend) + bend,
      0,
    );
    limb(primitives, color, dark, above(0.56, side * 0.34), vec(0.17, 0.56, 0.18), arms[index], side * spread);
  }
}
