// The triangles of a mesh or a hull, with a tree of boxes to find the near ones.
import { along, clamp, cross, distance, dot, normalized, sub, vec, zero, type Vec3 } from "../../library/math.ts";

/** Counter-clockwise from outside. */
export type Triangle = readonly [Vec3, Vec3, Vec3];

/** As in a wire.Shape. */
export interface MeshData {
  vertices: readonly number[];
  triangles: readonly number[];
}

interface Bounds {
  min: Vec3;
  max: Vec3;
}

interface BvhNode extends Bounds {
  triangles: Triangle[];
  /** Made when a search first comes this way, so that a level costs only where the camera goes. */
  children?: [BvhNode, BvhNode];
}

const leafSize = 6;

export const normalOf = ([a, b, c]: Triangle): Vec3 => normalized(cross(sub(b, a), sub(c, a)));

function nearestOnEdge(from: Vec3, to: Vec3, point: Vec3): Vec3 {
  const edge = sub(to, from);
  return along(from, edge, clamp(dot(sub(point, from), edge) / (dot(edge, edge) || 1), 0, 1));
}

function nearestOn([a, b, c]: Triangle, point: Vec3): Vec3 {
  const [ab, ac, ap] = [sub(b, a), sub(c, a), sub(point, a)];
  const [bb, bc, cc, pb, pc] = [dot(ab, ab), dot(ab, ac), dot(ac, ac), dot(ap, ab), dot(ap, ac)];
  // How far it lies along each of the two edges. Both are NaN if the triangle has no area.
  const area = bb * cc - bc * bc;
  const [u, v] = [(pb * cc - pc * bc) / area, (pc * bb - pb * bc) / area];
  if (u >= 0 && v >= 0 && u + v <= 1) return along(along(a, ab, u), ac, v);
  const nearer = (one: Vec3, other: Vec3) => (distance(one, point) <= distance(other, point) ? one : other);
  return nearer(nearer(nearestOnEdge(a, b, point), nearestOnEdge(b, c, point)), nearestOnEdge(c, a, point));
}

function distanceToBounds({ min, max }: Bounds, { x, y, z }: Vec3): number {
  const [dx, dy, dz] = [x - clamp(x, min.x, max.x), y - clamp(y, min.y, max.y), z - clamp(z, min.z, max.z)];
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

function makeNode(triangles: Triangle[]): BvhNode {
  const min = { x: Infinity, y: Infinity, z: Infinity };
  const max = { x: -Infinity, y: -Infinity, z: -Infinity };
  for (const triangle of triangles) {
    for (const { x, y, z } of triangle) {
      [min.x, min.y, min.z] = [Math.min(min.x, x), Math.min(min.y, y), Math.min(min.z, z)];
      [max.x, max.y, max.z] = [Math.max(max.x, x), Math.max(max.y, y), Math.max(max.z, z)];
    }
  }
  return triangles.length > 0 ? { min, max, triangles } : { min: zero, max: zero, triangles };
}

function splitNode({ min, max, triangles }: BvhNode): [BvhNode, BvhNode] {
  const size = sub(max, min);
  const axis = size.x >= Math.max(size.y, size.z) ? "x" : size.y >= size.z ? "y" : "z";
  const place = ([a, b, c]: Triangle) => a[axis] + b[axis] + c[axis];
  const sorted = triangles.toSorted((first, second) => place(first) - place(second));
  const middle = sorted.length >> 1;
  return [makeNode(sorted.slice(0, middle)), makeNode(sorted.slice(middle))];
}

/** To the nearest of a node's triangles, or `limit` if none is nearer than that. */
function distanceWithin(node: BvhNode, point: Vec3, limit: number): number {
  if (distanceToBounds(node, point) >= limit) return limit;
  if (node.triangles.length <= leafSize)
    return Math.min(limit, ...node.triangles.map((triangle) => distance(point, nearestOn(triangle, point))));
  const [first, second] = (node.children ??= splitNode(node));
  const inOrder = distanceToBounds(first, point) <= distanceToBounds(second, point);
  return distanceWithin(inOrder ? second : first, point, distanceWithin(inOrder ? first : second, point, limit));
}

const cache = new WeakMap<MeshData, Mesh>();

export class Mesh {
  readonly #root: BvhNode;
  #faces: { normal: Vec3; offset: number }[] | undefined;

  /** Cached for as long as its data is kept. */
  static of(data: MeshData): Mesh {
    const mesh = cache.get(data) ?? new Mesh(data);
    cache.set(data, mesh);
    return mesh;
  }

  private constructor({ vertices, triangles }: MeshData) {
    const points = Array.from({ length: vertices.length / 3 }, (_, index) =>
      vec(vertices[3 * index], vertices[3 * index + 1], vertices[3 * index + 2]),
    );
    const all: Triangle[] = [];
    for (let index = 0; index < triangles.length; index += 3) {
      const [a, b, c] = triangles.slice(index, index + 3).map((corner) => points[corner]);
      if (a && b && c) all.push([a, b, c]);
    }
    this.#root = makeNode(all);
  }

  get triangles(): readonly Triangle[] {
    return this.#root.triangles;
  }

  /** To the nearest triangle. */
  distanceTo(point: Vec3): number {
    return distanceWithin(this.#root, point, Infinity);
  }

  /** For a hull: how far a point is beyond the face that it is farthest beyond, so negative inside. */
  distanceBeyondFaces(point: Vec3): number {
    this.#faces ??= this.triangles
      .map((triangle) => ({ normal: normalOf(triangle), offset: dot(normalOf(triangle), triangle[0]) }))
      .filter(({ normal }) => normal !== zero);
    return this.#faces.reduce(
      (largest, { normal, offset }) => Math.max(largest, dot(normal, point) - offset),
      -Infinity,
    );
  }
}
