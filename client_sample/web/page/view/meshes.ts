import type { wire } from "../../library/index.ts";
import type { Pose } from "../../library/math.ts";
import { Mesh } from "../../library/mesh.ts";
import { Faces, type Level, type Piece } from "./level.ts";
import type { Pattern } from "./surface.ts";

/** A level that arrives all at once is built over several frames. */
const trianglesAFrame = 16_384;

/** The entities whose shapes are triangles. Each frame, `put` them all and then call `show`. */
export class Meshes {
  readonly #level: Level;
  #pieces = new Map<wire.Shape, Piece | undefined>();
  #kept = new Map<wire.Shape, Piece | undefined>();
  #built = 0;

  constructor(level: Level) {
    this.#level = level;
  }

  /** A new description brings a new shape, so the colour of one never changes. */
  put(shape: wire.Shape, pose: Pose, color: number, pattern: Pattern): void {
    const piece = this.#pieces.get(shape);
    if (this.#pieces.delete(shape)) {
      if (piece) this.#level.move(piece, pose);
      this.#kept.set(shape, piece);
    } else if (this.#built < trianglesAFrame) {
      const faces = new Faces();
      for (const triangle of Mesh.of(shape).triangles) faces.add(triangle, color, pattern);
      this.#built += faces.vertexCount / 3;
      this.#kept.set(shape, this.#level.add(faces, pose));
    }
  }

  show(): void {
    for (const piece of this.#pieces.values()) this.#level.remove(piece);
    [this.#pieces, this.#kept, this.#built] = [this.#kept, new Map<wire.Shape, Piece | undefined>(), 0];
  }
}
