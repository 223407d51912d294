import type { wire } from "../../library/index.ts";
import type { Anchor, Path } from "../../library/geometry/path.ts";
import {
  add,
  along,
  clamp,
  cross,
  distance,
  isZero,
  length,
  lerp,
  normalized,
  sub,
  unturned,
  up,
  vec,
  type Vec3,
} from "../../library/math.ts";
import { debugColors, type LineBatch } from "./line_batch.ts";

const metresBetweenArrows = 5;
const maxMarkedKeys = 32;

/** The Bézier curve between two anchors. Its straight pieces are about half a metre long. */
function pointsBetween(path: Path, from: Anchor, to: Anchor): Vec3[] {
  const [a, b] = [path.toWorld(from.position), path.toWorld(add(from.position, from.out))];
  const [c, d] = [path.toWorld(add(to.position, to.in)), path.toWorld(to.position)];
  if (isZero(from.out) && isZero(to.in)) return [a, d];
  const pieces = clamp(Math.ceil(2 * (distance(a, b) + distance(b, c) + distance(c, d))), 8, 64);
  return Array.from({ length: pieces + 1 }, (_, index) => {
    const t = index / pieces;
    const middle = lerp(b, c, t);
    return lerp(lerp(lerp(a, b, t), middle, t), lerp(middle, lerp(c, d, t), t), t);
  });
}

function drawArrow(lines: LineBatch, { plane }: Path, tip: Vec3, back: Vec3): void {
  const level = cross(back, plane?.isWall ? sub(plane.toWorld(vec(0, 0, 1)), plane.pose.position) : up);
  const side = length(level) < 1e-3 ? vec(1) : normalized(level);
  for (const sign of [-1, 1]) lines.line(debugColors.path, tip, along(along(tip, back, 0.7), side, sign * 0.4));
}

const pairsOf = <Item>(items: readonly Item[]) =>
  items.slice(1).map((item, index): [Item, Item] => [items[index] ?? item, item]);

/** The curve, arrows along it, its anchors and their handles. */
export function drawPath(lines: LineBatch, path: Path): void {
  const pieces = pairsOf(path.anchors).flatMap(([from, to]) => pairsOf(pointsBetween(path, from, to)));
  const metres = pieces.reduce((sum, [from, to]) => sum + distance(from, to), 0);
  const spacing = metres / clamp(Math.round(metres / metresBetweenArrows), 1, 60);
  let toArrow = spacing / 2;
  for (const [from, to] of pieces) {
    lines.line(debugColors.path, from, to);
    const size = distance(from, to);
    for (; toArrow < size; toArrow += spacing)
      drawArrow(lines, path, lerp(from, to, toArrow / size), normalized(sub(from, to)));
    toArrow -= size;
  }

  for (const anchor of path.anchors) {
    const position = path.toWorld(anchor.position);
    lines.box(debugColors.path, { position, rotation: unturned }, vec(0.35, 0.35, 0.35));
    for (const handle of [anchor.in, anchor.out].filter((offset) => !isZero(offset))) {
      const end = path.toWorld(add(anchor.position, handle));
      lines.line(debugColors.handle, position, end);
      lines.box(debugColors.handle, { position: end, rotation: unturned }, vec(0.2, 0.2, 0.2));
    }
  }
}

/** An animation's keyframes, and the lines between them. Two with the same time make a jump, which has no line. */
export function drawTrack(lines: LineBatch, { times, positions }: wire.Track): void {
  const keys = times.map((time, index) => ({ time, position: vec(...positions.slice(3 * index, 3 * index + 3)) }));
  for (const [from, to] of pairsOf(keys))
    if (to.time > from.time) lines.line(debugColors.track, from.position, to.position);
  // A baked curve has too many to mark.
  if (keys.length > maxMarkedKeys) return;
  for (const { position } of keys)
    lines.box(debugColors.track, { position, rotation: unturned }, vec(0.25, 0.25, 0.25));
}
