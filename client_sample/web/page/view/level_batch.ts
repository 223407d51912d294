import {
  BatchedMesh,
  BufferAttribute,
  BufferGeometry,
  Color,
  Matrix4,
  Quaternion,
  Vector3,
  type Object3D,
} from "three";
import type { Pose, Vec3 } from "../../library/math.ts";
import { normalOf, type Triangle } from "../geometry/mesh.ts";
import { levelSurface, type Pattern } from "./surface_material.ts";

const [matrix, position, rotation, unscaled, tint] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(1, 1, 1),
  new Color(),
];

/** Flat, coloured faces that are to become one piece of a LevelBatch. */
export class FaceList {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #colors: number[] = [];
  readonly #patterns: number[] = [];

  get vertexCount(): number {
    return this.#patterns.length;
  }

  /** A convex polygon, counter-clockwise from its front. */
  add(corners: readonly Vec3[], color: number, pattern: Pattern): void {
    tint.setHex(color);
    for (let last = 2; last < corners.length; last++) {
      const triangle = [corners[0], corners[last - 1], corners[last]] as Triangle;
      const normal = normalOf(triangle);
      for (const { x, y, z } of triangle) {
        this.#positions.push(x, y, z);
        this.#normals.push(normal.x, normal.y, normal.z);
        this.#colors.push(tint.r, tint.g, tint.b);
        this.#patterns.push(pattern);
      }
    }
  }

  toGeometry(): BufferGeometry {
    const floats = (values: number[], each: number) => new BufferAttribute(new Float32Array(values), each);
    return new BufferGeometry()
      .setAttribute("position", floats(this.#positions, 3))
      .setAttribute("normal", floats(this.#normals, 3))
      .setAttribute("color", floats(this.#colors, 3))
      .setAttribute("look", floats(this.#patterns, 1));
  }
}

export interface LevelPiece {
  readonly geometry: number;
  readonly instance: number;
  readonly vertexCount: number;
}

/** Any number of different pieces in one draw call. Those that are out of sight are skipped. */
export class LevelBatch {
  readonly #mesh: BatchedMesh;
  #capacity = 1 << 14;
  #used = 0;

  constructor(parent: Object3D) {
    this.#mesh = new BatchedMesh(64, this.#capacity, 0, levelSurface);
    this.#mesh.castShadow = this.#mesh.receiveShadow = true;
    this.#mesh.frustumCulled = this.#mesh.visible = false;
    parent.add(this.#mesh);
  }

  /** Nothing if there are no faces. */
  add(faces: FaceList, pose: Pose): LevelPiece | undefined {
    const { vertexCount } = faces;
    if (vertexCount === 0) return undefined;
    this.#reserve(vertexCount);
    const geometry = this.#mesh.addGeometry(faces.toGeometry());
    const piece = { geometry, instance: this.#mesh.addInstance(geometry), vertexCount };
    this.#used += vertexCount;
    this.#mesh.visible = true;
    this.move(piece, pose);
    return piece;
  }

  move({ instance }: LevelPiece, pose: Pose): void {
    const { x, y, z, w } = pose.rotation;
    this.#mesh.setMatrixAt(instance, matrix.compose(position.copy(pose.position), rotation.set(x, y, z, w), unscaled));
  }

  remove(piece: LevelPiece | undefined): void {
    if (!piece) return;
    this.#mesh.deleteGeometry(piece.geometry);
    this.#used -= piece.vertexCount;
    this.#mesh.visible = this.#used > 0;
  }

  #reserve(vertexCount: number): void {
    const mesh = this.#mesh;
    if (mesh.instanceCount === mesh.maxInstanceCount) mesh.setInstanceCount(2 * mesh.maxInstanceCount);
    if (mesh.unusedVertexCount >= vertexCount) return;
    mesh.optimize();
    // With a third to spare, closing the gaps stays rare.
    const needed = 1.5 * (this.#used + vertexCount);
    if (needed <= this.#capacity) return;
    while (this.#capacity < needed) this.#capacity *= 2;
    mesh.setGeometrySize(this.#capacity, 0);
  }
}
