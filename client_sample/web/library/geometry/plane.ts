import { attitude, toLocal, toWorld, vec, vecOf, type Pose, type Vec3 } from "../math.ts";
import type * as wire from "../wire.ts";

/** Where 2D content, in pixels with y pointing down, lies in the 3D world. */
export class Plane {
  readonly isWall: boolean;
  readonly pixelsPerMeter: number;
  readonly pose: Pose;

  constructor(plane: wire.Plane) {
    this.isWall = plane.kind === "wall";
    this.pixelsPerMeter = plane.pixelsPerMeter;
    this.pose = { position: vecOf(plane.origin), rotation: attitude(plane.yaw) };
  }

  /** x and y are pixels, and z is metres off the plane: up from a floor, or out of a wall. */
  toWorld({ x, y, z }: Vec3): Vec3 {
    const [across, down] = [x / this.pixelsPerMeter, y / this.pixelsPerMeter];
    return toWorld(this.pose, this.isWall ? vec(across, -down, z) : vec(across, z, down));
  }

  /** The inverse of `toWorld`. */
  toPixels(position: Vec3): Vec3 {
    const { x, y, z } = toLocal(this.pose, position);
    return vec(x * this.pixelsPerMeter, (this.isWall ? -y : z) * this.pixelsPerMeter, this.isWall ? z : y);
  }
}
