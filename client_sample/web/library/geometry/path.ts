import { Curve, type Anchor } from "./curve.ts";
import { up, vec, vecOf, type Vec3 } from "../math.ts";
import type { Plane } from "./plane.ts";
import type * as wire from "../wire.ts";

/** A curve in the world: in pixels on a plane, or else in metres. */
export class Path {
  readonly plane: Plane | undefined;
  readonly anchors: readonly Anchor[];
  readonly curve: Curve;

  constructor(path: wire.Path, plane: Plane | undefined) {
    this.plane = plane;
    this.anchors = path.points.map((point) => ({
      position: vecOf(point.position),
      in: vecOf(point.in),
      out: vecOf(point.out),
    }));
    this.curve = new Curve(this.anchors, path.bakeInterval, plane ? vec(0, 0, 1) : up);
  }

  toWorld(point: Vec3): Vec3 {
    return this.plane ? this.plane.toWorld(point) : point;
  }
}
