import { attitude, toLocal, toWorld, vec, vecOf, type Pose, type Quat, type Vec3 } from "../math.ts";
import type * as wire from "../wire.ts";

/** Where 2D content, in pixels with y pointing down, lies in the 3D world. */
export class Plane {
  readonly isWall: boolean;
  readonly pixelsPerMeter: number;
  readonly pose: Pose;
  readonly #yaw: number;

  constructor(plane: wire.Plane) {
    this.isWall = plane.kind === "wall";
    this.pixelsPerMeter = plane.pixelsPerMeter;
    this.pose = { position: vecOf(plane.origin), rotation: attitude(plane.yaw) };
    this.#yaw = plane.yaw;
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

  /** The rotation that points local +X along a heading, which turns +x towards +y. */
  rotationFor(heading: number): Quat {
    return this.isWall ? attitude(this.#yaw, 0, -heading) : attitude(this.#yaw - heading);
  }
}

const walls = new WeakMap<wire.Plane, Plane>();

/** The plane that a side-scroller's characters keep to; it is cached for as long as the welcome is kept. */
export function sidePlaneOf(character: wire.CharacterSettings | undefined): Plane | undefined {
  const described = character?.plane;
  if (described && !walls.has(described)) walls.set(described, new Plane(described));
  return described && walls.get(described);
}
