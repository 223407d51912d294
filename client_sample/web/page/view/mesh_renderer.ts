import type { wire } from "../../library/index.ts";
import type { Pose } from "../../library/math.ts";
import { Mesh } from "../geometry/mesh.ts";
import { FaceList, type LevelBatch, type LevelPiece } from "./level_batch.ts";
import type { Pattern } from "./surface_material.ts";

/** A level that arrives all at once is built over several frames. */
const trianglesPerFrame = 16_384;

/** Draws the entities whose shapes are triangles. Each frame, `draw` them all and then call `flush`. */
export class MeshRenderer {
  readonly #level: LevelBatch;
  #pieces = new Map<wire.Shape, LevelPiece | undefined>();
  #kept = new Map<wire.Shape, LevelPiece | undefined>();
  #built = 0;

  constructor(level: LevelBatch) {
    this.#level = level;
  }

  /** A new description brings a new shape, so the colour of one never changes. */
  draw(shape: wire.Shape, pose: Pose, color: number, pattern: Pattern): void {
    const piece = this.#pieces.get(shape);
    if (this.#pieces.delete(shape)) {
      if (piece) this.#level.move(piece, pose);
      this.#kept.set(shape, piece);
    } else if (this.#built < trianglesPerFrame) {
      const faces = new FaceList();
      for (const triangle of Mesh.of(shape).triangles) faces.add(triangle, color, pattern);
      this.#built += faces.vertexCount / 3;
      this.#kept.set(shape, this.#level.add(faces, pose));
    }
  }

  flush(): void {
    for (const piece of this.#pieces.values()) this.#level.remove(piece);
    [this.#pieces, this.#kept, this.#built] = [this.#kept, new Map<wire.Shape, LevelPiece | undefined>(), 0];
  }
}
