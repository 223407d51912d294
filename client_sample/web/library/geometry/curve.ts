// A port of core/math/curve.cpp.
import {
  add,
  along,
  attitude,
  clamp,
  cross,
  distance,
  dot,
  forward,
  length,
  lerp,
  normalized,
  scale,
  sub,
  yawAlong,
  zero,
  type Quat,
  type Vec3,
} from "../math.ts";

/** The handles are relative to the position. A 2D curve leaves z at zero. */
export interface Anchor {
  position: Vec3;
  in: Vec3;
  out: Vec3;
}

/** Its direction turns by `angle` towards the perpendicular `side` to become the next point's. */
interface BakedPoint {
  position: Vec3;
  distance: number;
  direction: Vec3;
  side: Vec3;
  angle: number;
  yaw: number;
}

export interface CurveSample {
  position: Vec3;
  /** A unit vector, or zero where the curve has no direction. */
  direction: Vec3;
  /** On a vertical stretch, that of the stretch before. */
  yaw: number;
}

const maxBakeDepth = 10;

// Godot's is_equal_approx.
const near = (x: number, y: number) => Math.abs(x - y) < Math.max(1e-5, 1e-5 * Math.abs(x));
const nearlyEqual = (a: Vec3, b: Vec3) => near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z);
const isVertical = (direction: Vec3) => direction.x ** 2 + direction.z ** 2 < 1e-12;

type Bezier = readonly [Vec3, Vec3, Vec3, Vec3];

function pointOn([a, b, c, d]: Bezier, t: number): Vec3 {
  const s = 1 - t;
  return along(along(along(scale(a, s * s * s), b, 3 * s * s * t), c, 3 * s * t * t), d, t * t * t);
}

// The derivative vanishes at an end without a handle, so the next control point stands in for it.
function directionOn([a, b, c, d]: Bezier, t: number): Vec3 {
  if (t === 0 && nearlyEqual(b, a)) return normalized(sub(nearlyEqual(b, c) ? d : c, a));
  if (t === 1 && nearlyEqual(c, d)) return normalized(sub(d, nearlyEqual(c, b) ? a : b));
  if (nearlyEqual(b, d) && nearlyEqual(c, a)) return normalized(sub(d, a));
  const s = 1 - t;
  return normalized(along(along(scale(sub(b, a), 3 * s * s), sub(c, b), 6 * s * t), sub(d, c), 3 * t * t));
}

// Halves the range until its chord fits the interval, and gives the end of each piece in order.
function bake(bezier: Bezier, interval: number, from = 0, to = 1, depth = 0): number[] {
  if (depth === maxBakeDepth || distance(pointOn(bezier, from), pointOn(bezier, to)) <= interval) return [to];
  const middle = (from + to) / 2;
  return bake(bezier, interval, from, middle, depth + 1).concat(bake(bezier, interval, middle, to, depth + 1));
}

function catmullRom(p0: Vec3, p1: Vec3, p2: Vec3, p3: Vec3, f: number): Vec3 {
  const square = sub(along(along(scale(p0, 2), p1, -5), p2, 4), p3);
  const cube = along(sub(p3, p0), sub(p1, p2), 3);
  return along(p1, along(sub(p2, p0), along(square, cube, f), f), f / 2);
}

function measureTurn(from: BakedPoint, to: Vec3, turnAxis: Vec3): void {
  const parallel = 1e-12;
  const axis = cross(from.direction, to);
  if (length(axis) > parallel) {
    from.side = normalized(cross(axis, from.direction));
    from.angle = Math.atan2(length(axis), dot(from.direction, to));
  } else if (dot(from.direction, to) < 0) {
    // The sign of a zero picks the way round, as it does in Godot's atan2.
    const side = scale(cross(turnAxis, from.direction), axis.z < 0 || Object.is(axis.z, -0) ? -1 : 1);
    from.side = length(side) > parallel ? normalized(side) : forward;
    from.angle = Math.PI;
  }
}

/** A chain of cubic Béziers, baked and sampled by distance as Godot 4's Curve2D does it. */
export class Curve {
  readonly length: number;
  /** Whether it ends where it starts. */
  readonly closed: boolean;
  readonly #points: BakedPoint[] = [];

  /** Where the curve doubles back on itself, its direction swings about `turnAxis`. */
  constructor(anchors: readonly Anchor[], bakeInterval: number, turnAxis: Vec3) {
    anchors.forEach((from, index) => {
      const to = anchors[index + 1];
      const bezier: Bezier | undefined = to && [
        from.position,
        add(from.position, from.out),
        add(to.position, to.in),
        to.position,
      ];
      if (index === 0) this.#extend(from.position, bezier ? directionOn(bezier, 0) : zero, turnAxis);
      if (!bezier) return;
      for (const t of bake(bezier, bakeInterval)) this.#extend(pointOn(bezier, t), directionOn(bezier, t), turnAxis);
    });
    const [first, last] = [this.#points[0], this.#points.at(-1)];
    this.length = last?.distance ?? 0;
    this.closed = !!first && !!last && nearlyEqual(first.position, last.position);

    const level = this.#points.find((point) => !isVertical(point.direction));
    let yaw = level ? yawAlong(level.direction) : 0;
    for (const point of this.#points) point.yaw = yaw = isVertical(point.direction) ? yaw : yawAlong(point.direction);
  }

  /** The distance is clamped to the curve. */
  sample(at: number, cubic: boolean): CurveSample {
    const floatEpsilon = 1.1920929e-7;
    const clamped = clamp(at, 0, this.length);
    const index = this.#pieceAt(clamped);
    const [from, to] = [this.#points[index], this.#points[index + 1]];
    if (!from || !to) return { position: from?.position ?? zero, direction: zero, yaw: 0 };

    const piece = to.distance - from.distance;
    const fraction = piece < floatEpsilon ? 0.5 : (clamped - from.distance) / piece;
    const [before, after] = [this.#points[index - 1] ?? from, this.#points[index + 2] ?? to];
    const position = cubic
      ? catmullRom(before.position, from.position, to.position, after.position, fraction)
      : lerp(from.position, to.position, fraction);
    // Without an angle the two directions are alike, or one is zero.
    const direction =
      from.angle === 0
        ? normalized(lerp(from.direction, to.direction, fraction))
        : along(scale(from.direction, Math.cos(from.angle * fraction)), from.side, Math.sin(from.angle * fraction));
    return { position, direction, yaw: isVertical(direction) ? from.yaw : yawAlong(direction) };
  }

  #extend(position: Vec3, direction: Vec3, turnAxis: Vec3): void {
    const last = this.#points.at(-1);
    if (last) measureTurn(last, direction, turnAxis);
    const travelled = last ? last.distance + distance(last.position, position) : 0;
    this.#points.push({ position, distance: travelled, direction, side: zero, angle: 0, yaw: 0 });
  }

  #pieceAt(at: number): number {
    let [low, high] = [1, this.#points.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#points[middle]?.distance ?? at) < at) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}

/** Points -Z along a 3D curve, without roll. */
export const rotationAlong = ({ direction, yaw }: CurveSample): Quat =>
  attitude(yaw, Math.atan2(direction.y, Math.hypot(direction.x, direction.z)));
