import { Color, type InterleavedBufferAttribute, type Object3D } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { toWorld, vec, type Pose, type Vec3 } from "../../library/math.ts";
import type { SceneCollider } from "../geometry/colliders.ts";
import { edgesOf } from "../../library/geometry/tile_polygons.ts";

/** The legend in debug.css has the same colours. */
export const debugColors = {
  shape: new Color(0xffffff),
  latest: new Color(0xff4fd8),
  path: new Color(0xffd60a),
  handle: new Color(0xff8c2e),
  track: new Color(0xb388ff),
  interest: new Color(0x6dff7a),
  tile: new Color("crimson"),
  empty: new Color("aqua"),
};

const ends = [-0.5, 0.5];

/** Any number of line segments, in one draw call. */
export class LineBatch {
  readonly #mesh: LineSegments2;
  #points = new Float32Array();
  #colors = new Float32Array();
  #count = 0;

  /** `width` is in pixels. */
  constructor(parent: Object3D, width: number, throughWalls: boolean) {
    const material = new LineMaterial({
      linewidth: width,
      vertexColors: true,
      transparent: true,
      depthTest: !throughWalls,
      depthWrite: false,
    });
    this.#mesh = new LineSegments2(new LineSegmentsGeometry(), material);
    this.#mesh.frustumCulled = this.#mesh.visible = false;
    this.#mesh.renderOrder = throughWalls ? 4 : 3;
    parent.add(this.#mesh);
  }

  line(color: Color, from: Vec3, to: Vec3): void {
    const at = 6 * this.#count++;
    if (at === this.#points.length) this.#grow();
    this.#points.set([from.x, from.y, from.z, to.x, to.y, to.z], at);
    this.#colors.set([color.r, color.g, color.b, color.r, color.g, color.b], at);
  }

  /** Through `pointAt(0)` to `pointAt(1)`. */
  curve(color: Color, pieces: number, pointAt: (fraction: number) => Vec3): void {
    for (let piece = 1, last = pointAt(0); piece <= pieces; piece++)
      this.line(color, last, (last = pointAt(piece / pieces)));
  }

  ring(color: Color, pieces: number, pointAt: (cosine: number, sine: number) => Vec3): void {
    this.curve(color, pieces, (turn) => pointAt(Math.cos(2 * Math.PI * turn), Math.sin(2 * Math.PI * turn)));
  }

  box(color: Color, pose: Pose, size: Vec3): void {
    const corner = (x: number, y: number, z: number) => toWorld(pose, vec(x * size.x, y * size.y, z * size.z));
    for (const a of ends) {
      for (const b of ends) {
        this.line(color, corner(-0.5, a, b), corner(0.5, a, b));
        this.line(color, corner(a, -0.5, b), corner(a, 0.5, b));
        this.line(color, corner(a, b, -0.5), corner(a, b, 0.5));
      }
    }
  }

  wireframe(color: Color, collider: SceneCollider): void {
    const { type, size } = collider;
    const radius = size.x / 2;
    const point = (x: number, y: number, z: number) => toWorld(collider, vec(x * radius, y, z * radius));
    if (type === "cylinder") {
      for (const end of ends) {
        this.ring(color, 32, (x, z) => point(x, end * size.y, z));
        this.line(color, point(2 * end, -size.y / 2, 0), point(2 * end, size.y / 2, 0));
        this.line(color, point(0, -size.y / 2, 2 * end), point(0, size.y / 2, 2 * end));
      }
    } else if (type === "sphere" || type === "capsule") {
      const height = (sine: number) => sine * radius + Math.sign(sine) * (size.y / 2 - radius);
      this.ring(color, 20, (x, z) => point(x, 0, z));
      this.ring(color, 20, (x, sine) => point(x, height(sine), 0));
      this.ring(color, 20, (z, sine) => point(0, height(sine), z));
    } else if (type === "convex" && collider.mesh) {
      for (const triangle of collider.mesh.triangles)
        for (const [from, to] of edgesOf(triangle)) this.line(color, toWorld(collider, from), toWorld(collider, to));
    } else {
      this.box(color, collider, size);
    }
  }

  /** Shows what was added since the last call, in place of what it showed. */
  flush(): void {
    const { geometry } = this.#mesh;
    geometry.instanceCount = this.#count;
    this.#mesh.visible = this.#count > 0;
    for (const name of this.#mesh.visible ? ["instanceStart", "instanceColorStart"] : []) {
      (geometry.getAttribute(name) as InterleavedBufferAttribute).needsUpdate = true;
    }
    this.#count = 0;
  }

  #grow(): void {
    const grown = (old: Float32Array) => {
      const larger = new Float32Array(Math.max(6 * 256, 2 * old.length));
      larger.set(old);
      return larger;
    };
    [this.#points, this.#colors] = [grown(this.#points), grown(this.#colors)];
    this.#mesh.geometry.dispose();
    this.#mesh.geometry = new LineSegmentsGeometry().setPositions(this.#points).setColors(this.#colors);
  }
}
