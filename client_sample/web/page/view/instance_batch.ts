import {
  Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  Quaternion,
  Vector3,
  type BufferGeometry,
  type Material,
  type Object3D,
} from "three";
import type { Pose, Vec3 } from "../../library/math.ts";

const [matrix, position, rotation, scale, tint] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
  new Color(),
];

export interface BatchOptions {
  round?: boolean;
  castsShadow?: boolean;
  /** Among the opaque, or among the transparent. */
  order?: number;
}

/** Any number of copies of one geometry, in one draw call. */
export class InstanceBatch {
  readonly #parent: Object3D;
  readonly #geometry: BufferGeometry;
  readonly #material: Material;
  readonly #options: BatchOptions;
  #mesh: InstancedMesh;
  #count = 0;

  constructor(parent: Object3D, geometry: BufferGeometry, material: Material, options: BatchOptions = {}) {
    this.#parent = parent;
    this.#geometry = geometry;
    this.#material = material;
    this.#options = options;
    this.#mesh = this.#makeMesh(64);
  }

  add(pose: Pose, size: Vec3, color: number, pattern: number): void {
    if (this.#count === this.#mesh.instanceMatrix.count) this.#grow();
    const { x, y, z, w } = pose.rotation;
    this.#mesh.setMatrixAt(
      this.#count,
      matrix.compose(position.copy(pose.position), rotation.set(x, y, z, w), scale.copy(size)),
    );
    this.#mesh.setColorAt(this.#count, tint.setHex(color));
    this.#mesh.geometry.getAttribute("look").setXY(this.#count++, pattern, Number(this.#options.round ?? false));
  }

  /** Shows what was added since the last call, in place of what it showed. */
  flush(): void {
    this.#mesh.count = this.#count;
    this.#mesh.visible = this.#count > 0;
    for (const attribute of attributesOf(this.#mesh)) attribute.needsUpdate = true;
    this.#count = 0;
  }

  #makeMesh(capacity: number): InstancedMesh {
    const floats = (each: number) => new InstancedBufferAttribute(new Float32Array(capacity * each), each);
    const mesh = new InstancedMesh(this.#geometry.clone().setAttribute("look", floats(2)), this.#material, capacity);
    mesh.instanceColor = floats(3);
    for (const attribute of attributesOf(mesh)) attribute.setUsage(DynamicDrawUsage);
    mesh.castShadow = this.#options.castsShadow ?? !this.#material.transparent;
    mesh.receiveShadow = true;
    mesh.frustumCulled = mesh.visible = false;
    mesh.renderOrder = this.#options.order ?? 0;
    this.#parent.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.#mesh;
    this.#mesh = this.#makeMesh(2 * this.#count);
    const filled = attributesOf(old);
    attributesOf(this.#mesh).forEach((attribute, index) => attribute.set(filled[index]?.array ?? []));
    old.removeFromParent().dispose();
    old.geometry.dispose();
  }
}

const attributesOf = (mesh: InstancedMesh) =>
  [mesh.instanceMatrix, mesh.instanceColor, mesh.geometry.getAttribute("look")] as InstancedBufferAttribute[];
