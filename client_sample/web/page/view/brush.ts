import {
  BoxGeometry,
  CylinderGeometry,
  DoubleSide,
  MeshBasicMaterial,
  MeshPhongMaterial,
  PlaneGeometry,
  SphereGeometry,
  type Object3D,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { compose, scale, unturned, zero, type Pose, type Quat, type Vec3 } from "../../library/math.ts";
import { Batch } from "./batch.ts";
import { fuselage } from "./fuselage.ts";
import { Pattern, surface } from "./surface.ts";
import { foam, water } from "./water.ts";

const glass = new MeshPhongMaterial({ transparent: true, opacity: 0.62, shininess: 120, specular: 0xffffff });
const haze = new MeshBasicMaterial({ transparent: true, opacity: 0.16, depthWrite: false, side: DoubleSide });

// Each fills a unit box.
function makeBatches(parent: Object3D) {
  const round = { round: true };
  const taper = new CylinderGeometry(0.18, 0.5, 1, 16);
  const sheet = (cells: number) => new PlaneGeometry(1, 1, cells, cells).rotateX(-Math.PI / 2);
  return {
    box: new Batch(parent, new BoxGeometry(), surface),
    pillow: new Batch(parent, new RoundedBoxGeometry(1, 1, 1, 2, 0.3), surface),
    cylinder: new Batch(parent, new CylinderGeometry(0.5, 0.5, 1, 40), surface, round),
    rod: new Batch(parent, new CylinderGeometry(0.5, 0.5, 1, 8), surface, round),
    sphere: new Batch(parent, new SphereGeometry(0.5, 20, 12), surface, round),
    taper: new Batch(parent, taper, surface, round),
    hull: new Batch(parent, fuselage(false), surface),
    water: new Batch(parent, sheet(16), water, { castsShadow: false, order: 1 }),
    foam: new Batch(parent, sheet(1), foam),
    panes: new Batch(parent, fuselage(true), glass, { castsShadow: true, order: 1 }),
    disc: new Batch(parent, new CylinderGeometry(0.5, 0.5, 1, 32), haze, { order: 2 }),
    ray: new Batch(parent, new CylinderGeometry(0.04, 0.5, 1, 16, 1, true), haze, { order: 2 }),
  };
}

export type Form = keyof ReturnType<typeof makeBatches>;

export interface Stroke {
  at?: Vec3;
  turn?: Quat;
  pattern?: Pattern;
}

/** Builds models out of a dozen forms. Each form is one batch, so the draw calls do not grow with the world. */
export class Brush {
  readonly #batches: Record<Form, Batch>;
  #frame: Pose = { position: zero, rotation: unturned };
  #scale = 1;

  constructor(parent: Object3D) {
    this.#batches = makeBatches(parent);
  }

  /** What follows is in this frame, and magnified by this much. */
  moveTo(frame: Pose, magnification = 1): void {
    this.#frame = frame;
    this.#scale = magnification;
  }

  put(
    form: Form,
    color: number,
    size: Vec3,
    { at = zero, turn = unturned, pattern = Pattern.plain }: Stroke = {},
  ): void {
    const pose = compose(this.#frame, { position: scale(at, this.#scale), rotation: turn });
    this.#batches[form].add(pose, scale(size, this.#scale), color, pattern);
  }

  show(): void {
    for (const batch of Object.values(this.#batches)) batch.show();
  }
}
