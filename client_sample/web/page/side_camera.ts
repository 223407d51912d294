import type { Entity } from "../library/index.ts";
import {
  attitude,
  clamp,
  compose,
  distance,
  length,
  lerp,
  toLocal,
  toWorld,
  vec,
  zero,
  type Pose,
  type Vec3,
} from "../library/math.ts";
import type { Plane } from "../library/geometry/plane.ts";
import { sizeOf } from "./geometry/colliders.ts";

/** Degrees from top to bottom. It is narrow, so that the level looks nearly flat and hides nothing. */
export const sideFieldOfView = 24;

// As shares of the view's height.
const lead = 0.14;
const lift = 0.08;
const slack = 0.22;
const raised = 0.2; // the camera is higher than its focus, to show the tops of things
const spectatorSpeed = 1; // a second

const subjectsInView = 10;
const tilt = Math.atan(raised * 2 * Math.tan((sideFieldOfView * Math.PI) / 360));

export const easeFactor = (seconds: number, halfLife: number): number => 1 - 2 ** (-seconds / halfLife);

/** Faces a wall plane and follows the player along it. All its places are in the plane's frame. */
export class SideCamera {
  readonly plane: Plane;
  readonly #subjectHeight: number;
  #focus: Vec3 | undefined;
  #height = 0;
  #lead = 0;
  #side = 0;
  #level = 0;

  constructor(plane: Plane, subjectHeight: number) {
    this.plane = plane;
    this.#subjectHeight = subjectHeight;
    this.#height = subjectHeight * subjectsInView;
  }

  get pose(): Pose {
    const { x, y } = this.#focus ?? zero;
    const away = this.#height / 2 / Math.tan((sideFieldOfView * Math.PI) / 360);
    return compose(this.plane.pose, {
      position: vec(x, y + this.#height * raised, away),
      rotation: attitude(0, -tilt),
    });
  }

  get focus(): Vec3 {
    return toWorld(this.plane.pose, this.#focus ?? zero);
  }

  /** `steer` is to the right, from -1 to 1, and `aspect` is the view's width over its height. */
  follow(subject: Entity, steer: number, zoom: number, aspect: number, seconds: number): void {
    const size = subject.kind === "character" ? 0 : length(sizeOf(subject.description.shape)) * 0.6;
    const wanted = (Math.max(this.#subjectHeight, size) * subjectsInView * zoom) / Math.min(Math.sqrt(aspect), 1);
    const { x, y } = toLocal(this.plane.pose, subject.position);
    const height = (this.#height = this.#focus
      ? this.#height + (wanted - this.#height) * easeFactor(seconds, 0.15)
      : wanted);

    // It looks the way that the player last went, and does not bob with each jump.
    if (Math.abs(steer) > 0.3) this.#side = Math.sign(steer);
    this.#lead += (this.#side * lead * height * Math.min(aspect, 1) - this.#lead) * easeFactor(seconds, 0.45);
    const jumping = subject.stance === "airborne" && this.#focus;
    this.#level = jumping ? clamp(this.#level, y - slack * height, y) : y;

    const goal = vec(x + this.#lead, this.#level + lift * height);
    const from = this.#focus && distance(this.#focus, goal) < 2 * height ? this.#focus : goal;
    const [across, upright] = [
      lerp(from, goal, easeFactor(seconds, 0.08)).x,
      lerp(from, goal, easeFactor(seconds, 0.16)).y,
    ];
    // However fast it falls, the player stays in view.
    this.#focus = vec(across, clamp(upright, y - 0.3 * height, y + 0.36 * height));
  }

  /** For a spectator, who starts at a point of the world. */
  moveSpectator(start: Vec3, right: number, upwards: number, zoom: number, seconds: number): void {
    const { x, y } = this.#focus ?? toLocal(this.plane.pose, start);
    this.#height = this.#subjectHeight * subjectsInView * zoom;
    const step = this.#height * spectatorSpeed * seconds;
    this.#focus = vec(x + right * step, y + upwards * step);
  }
}
