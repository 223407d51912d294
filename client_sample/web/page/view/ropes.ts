import type { Entity, wire } from "../../library/index.ts";
import { along, attitude, distance, sub, toWorld, up, vec, vecOf, type Vec3 } from "../../library/math.ts";
import { dark } from "./palette.ts";
import type { PrimitiveRenderer } from "./primitive_renderer.ts";

const thickness = 0.07;
const slackSegments = 8;

function drawSegment(primitives: PrimitiveRenderer, from: Vec3, to: Vec3): void {
  const { x, y, z } = sub(to, from);
  const rotation = attitude(Math.atan2(x, z), Math.atan2(Math.hypot(x, z), y));
  primitives.setFrame({ position: along(from, vec(x, y, z), 0.5), rotation });
  primitives.draw("rod", dark, vec(thickness, distance(from, to), thickness));
}

/** A slack rope hangs as a parabola of about its length. */
export function drawRope(primitives: PrimitiveRenderer, rope: wire.Joint, scene: ReadonlyMap<number, Entity>): void {
  const [a, b] = [scene.get(rope.a), scene.get(rope.b)];
  if (!b || (!a && rope.a !== 0)) return;
  const from = a ? toWorld(a, vecOf(rope.anchorA)) : vecOf(rope.anchorA);
  const span = sub(toWorld(b, vecOf(rope.anchorB)), from);
  const slack = Math.max(rope.length - Math.hypot(span.x, span.y, span.z), 0);
  const sag = Math.sqrt((3 * Math.hypot(span.x, span.z) * slack) / 8);
  const pointAt = (share: number) => along(along(from, span, share), up, -4 * sag * share * (1 - share));
  const count = sag > thickness ? slackSegments : 1;
  for (let index = 0; index < count; index++)
    drawSegment(primitives, pointAt(index / count), pointAt((index + 1) / count));
}
