import { add, attitude, multiply, vec, zero, type Vec3 } from "../../library/math.ts";
import type { PrimitiveRenderer } from "./primitive_renderer.ts";
import { dark, steel, white } from "./palette.ts";
import { Pattern } from "./surface_material.ts";

const idleSpeed = 1.2; // radians a second
const fullSpeed = 26;
const lengthwise = attitude(0, Math.PI / 2);

/** The server knows only lift, so how fast a rotor turns is for show. */
export class Rotor {
  angle: number;
  speed = idleSpeed;

  constructor(angle: number) {
    this.angle = angle;
  }

  advance(piloted: boolean, seconds: number): void {
    this.speed += ((piloted ? fullSpeed : idleSpeed) - this.speed) * Math.min(1, seconds * (piloted ? 2 : 0.5));
    this.angle += this.speed * seconds;
  }
}

export function drawCabin(primitives: PrimitiveRenderer, color: number, size: Vec3, at = zero): void {
  const part = (x: number, y: number, z: number) => vec(x * size.x, y * size.y, z * size.z);
  primitives.draw("hull", color, part(1.04, 1.04, 1.08), { at });
  primitives.draw("panes", 0x1d4f73, part(1.04, 1.04, 1.08), { at });
  primitives.draw("pillow", white, part(0.44, 0.3, 0.46), { at: add(at, part(0, 0.5, 0.13)) });
  primitives.draw("pillow", dark, part(0.8, 0.2, 0.66), { at: add(at, part(0, -0.3, -0.06)) });
  for (const side of [-1, 1]) {
    primitives.draw("rod", dark, vec(size.x * 0.11, size.z * 0.12, size.x * 0.11), {
      at: add(at, part(side * 0.11, 0.53, 0.36)),
      turn: lengthwise,
    });
  }
}

export function drawRotor(primitives: PrimitiveRenderer, span: number, rotor: Rotor, at = zero): void {
  const sized = (x: number, y: number, z: number) => vec(x * span, y * span, z * span);
  primitives.draw("rod", steel, sized(0.022, 0.09, 0.022), { at: add(at, sized(0, -0.04, 0)) });
  primitives.draw("sphere", dark, sized(0.07, 0.03, 0.07), { at });
  for (const offset of [0, Math.PI / 2]) {
    const turn = attitude(rotor.angle + offset);
    primitives.draw("box", dark, sized(0.9, 0.007, 0.036), { at, turn });
    primitives.draw("box", 0xffc83d, sized(1, 0.005, 0.034), { at, turn });
  }
  if (rotor.speed > fullSpeed / 2) primitives.draw("disc", steel, sized(1, 0.002, 1), { at });
}

/** A boom along +Z, with its fins and its rotor. */
export function drawTail(primitives: PrimitiveRenderer, color: number, size: Vec3, rotor: Rotor, at = zero): void {
  const part = (x: number, y: number, z: number) => vec(x * size.z, y * size.z, z * size.z);
  const spot = (x: number, y: number, z: number) => add(at, part(x, y, z));
  primitives.draw("taper", color, vec(size.x * 1.5, size.z * 1.15, size.y * 1.25), {
    at: spot(0, 0, -0.09),
    turn: lengthwise,
  });
  primitives.draw("pillow", color, part(0.03, 0.36, 0.11), { at: spot(0, 0.09, 0.48), turn: attitude(0, 0.45) });
  primitives.draw("pillow", white, part(0.46, 0.022, 0.12), { at: spot(0, 0, 0.2) });
  primitives.draw("sphere", 0xff3b30, part(0.04, 0.04, 0.04), { at: spot(0, 0.26, 0.56), pattern: Pattern.glowing });
  for (const offset of [0, Math.PI / 2]) {
    primitives.draw("box", dark, part(0.008, 0.28, 0.024), {
      at: spot(0.035, 0.08, 0.46),
      turn: attitude(0, rotor.angle * 1.7 + offset),
    });
  }
}

/** `side` is -1 on the left and 1 on the right; the struts lean in from there. */
export function drawSkid(primitives: PrimitiveRenderer, color: number, size: Vec3, side: number, at = zero): void {
  const thickness = size.x * 0.6;
  const rod = (length: number) => vec(thickness, length * size.z, thickness);
  const spot = (x: number, y: number, z: number) =>
    add(at, vec(x * size.z, y * size.z + (thickness - size.y) / 2, z * size.z));
  primitives.draw("rod", color, rod(0.8), { at: spot(0, 0, 0), turn: lengthwise });
  primitives.draw("rod", color, rod(0.12), {
    at: spot(0, 0.028, -0.445),
    turn: multiply(attitude(0, 0.55), lengthwise),
  });
  for (const z of [-0.2, 0.17])
    primitives.draw("rod", color, rod(0.2), { at: spot(-side * 0.052, 0.085, z), turn: attitude(0, 0, side * 0.55) });
}

/** For a helicopter that is one bare shape. */
export function drawWholeHelicopter(
  primitives: PrimitiveRenderer,
  color: number,
  { x, y, z }: Vec3,
  rotor: Rotor,
): void {
  drawCabin(primitives, color, vec(x * 0.9, y * 0.85, z * 0.7), vec(0, y * 0.1, -z * 0.1));
  drawTail(primitives, color, vec(x * 0.17, y * 0.25, z * 0.5), rotor, vec(0, y * 0.3, z * 0.5));
  drawRotor(primitives, z * 1.2, rotor, vec(0, y * 0.6 + z * 0.08, -z * 0.05));
  for (const side of [-1, 1])
    drawSkid(primitives, dark, vec(x * 0.1, y * 0.1, z * 0.65), side, vec(side * x * 0.47, -y * 0.45, -z * 0.1));
}
