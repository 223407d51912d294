import { add, along, clamp, cross, isZero, length, normalized, sub, unturned, up, vec } from "../../library/math.ts";
import type { Path } from "../../library/geometry/path.ts";
import { debugColors, type LineBatch } from "./line_batch.ts";

const metresBetweenArrows = 5;

/** The curve, arrows along it, its anchors and their handles. */
export function drawPath(lines: LineBatch, path: Path): void {
  const { curve, plane } = path;
  const metres = curve.length / (plane?.pixelsPerMeter ?? 1);
  const pointAt = (fraction: number) => path.toWorld(curve.sample(fraction * curve.length, false).position);
  lines.curve(debugColors.path, clamp(Math.ceil(metres * 2), 16, 400), pointAt);

  const arrows = clamp(Math.round(metres / metresBetweenArrows), 1, 60);
  for (let arrow = 0.5; arrow < arrows; arrow++) {
    const tip = pointAt(arrow / arrows);
    const back = normalized(sub(pointAt((arrow - 0.02) / arrows), tip));
    const level = cross(back, plane?.isWall ? sub(plane.toWorld(vec(0, 0, 1)), plane.pose.position) : up);
    const side = length(level) < 1e-3 ? vec(1) : normalized(level);
    for (const sign of [-1, 1]) lines.line(debugColors.path, tip, along(along(tip, back, 0.7), side, sign * 0.4));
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
