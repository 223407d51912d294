import { vecOf, type Vec3 } from "../math.ts";
import type { Plane } from "./plane.ts";
import type * as wire from "../wire.ts";

/** A point of a path, with its Bézier handles relative to it. */
export interface Anchor {
  position: Vec3;
  in: Vec3;
  out: Vec3;
}

/** A curve in the world: in pixels on a plane, or else in metres. */
export class Path {
  readonly plane: Plane | undefined;
  readonly anchors: readonly Anchor[];

  constructor(path: wire.Path, plane: Plane | undefined) {
    this.plane = plane;
    this.anchors = path.points.map((point) => ({
      position: vecOf(point.position),
      in: vecOf(point.in),
      out: vecOf(point.out),
    }));
  }

  toWorld(point: Vec3): Vec3 {
    return this.plane ? this.plane.toWorld(point) : point;
  }
}
