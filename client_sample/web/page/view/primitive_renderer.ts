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
import { InstanceBatch } from "./instance_batch.ts";
import { fuselage } from "./fuselage.ts";
import { Pattern, surface } from "./surface_material.ts";
import { foam, water } from "./water.ts";

const glass = new MeshPhongMaterial({ transparent: true, opacity: 0.62, shininess: 120, specular: 0xffffff });
const haze = new MeshBasicMaterial({ transparent: true, opacity: 0.16, depthWrite: false, side: DoubleSide });

// Each fills a unit box.
function makeBatches(parent: Object3D) {
  const round = { round: true };
  const taper = new CylinderGeometry(0.18, 0.5, 1, 16);
  const sheet = (cells: number) => new PlaneGeometry(1, 1, cells, cells).rotateX(-Math.PI / 2);
  return {
    box: new InstanceBatch(parent, new BoxGeometry(), surface),
    pillow: new InstanceBatch(parent, new RoundedBoxGeometry(1, 1, 1, 2, 0.3), surface),
    cylinder: new InstanceBatch(parent, new CylinderGeometry(0.5, 0.5, 1, 40), surface, round),
    rod: new InstanceBatch(parent, new CylinderGeometry(0.5, 0.5, 1, 8), surface, round),
    sphere: new InstanceBatch(parent, new SphereGeometry(0.5, 20, 12), surface, round),
    taper: new InstanceBatch(parent, taper, surface, round),
    hull: new InstanceBatch(parent, fuselage(false), surface),
    water: new InstanceBatch(parent, sheet(16), water, { castsShadow: false, order: 1 }),
    foam: new InstanceBatch(parent, sheet(1), foam),
    panes: new InstanceBatch(parent, fuselage(true), glass, { castsShadow: true, order: 1 }),
    disc: new InstanceBatch(parent, new CylinderGeometry(0.5, 0.5, 1, 32), haze, { order: 2 }),
    zone: new InstanceBatch(parent, new BoxGeometry(), haze, { order: 2 }),
    ray: new InstanceBatch(parent, new CylinderGeometry(0.04, 0.5, 1, 16, 1, true), haze, { order: 2 }),
  };
}

export type Primitive = keyof ReturnType<typeof makeBatches>;

export interface PrimitiveOptions {
  at?: Vec3;
  turn?: Quat;
  pattern?: Pattern;
}

/** Builds models out of a dozen primitives. Each is one batch, so the draw calls do not grow with the world. */
export class PrimitiveRenderer {
  readonly #batches: Record<Primitive, InstanceBatch>;
  #frame: Pose = { position: zero, rotation: unturned };
  #scale = 1;

  constructor(parent: Object3D) {
    this.#batches = makeBatches(parent);
  }

  /** Later primitives are drawn in this frame, at this scale. */
  setFrame(frame: Pose, scaleFactor = 1): void {
    this.#frame = frame;
    this.#scale = scaleFactor;
  }

  draw(
    primitive: Primitive,
    color: number,
    size: Vec3,
    { at = zero, turn = unturned, pattern = Pattern.plain }: PrimitiveOptions = {},
  ): void {
    const pose = compose(this.#frame, { position: scale(at, this.#scale), rotation: turn });
    this.#batches[primitive].add(pose, scale(size, this.#scale), color, pattern);
  }

  flush(): void {
    for (const batch of Object.values(this.#batches)) batch.flush();
  }
}
