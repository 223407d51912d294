// Plain values that are never changed in place. three.js can `copy` from them.

export type Vec3 = Readonly<{ x: number; y: number; z: number }>;
export type Quat = Readonly<{ x: number; y: number; z: number; w: number }>;
export type Pose = Readonly<{ position: Vec3; rotation: Quat }>;

export const vec = (x = 0, y = 0, z = 0): Vec3 => ({ x, y, z });
export const quat = (x = 0, y = 0, z = 0, w = 1): Quat => ({ x, y, z, w });
/** From a list on the wire, where an empty one stands for zero. */
export const vecOf = (list: readonly number[]): Vec3 => vec(list[0], list[1], list[2]);
export const quatOf = (list: readonly number[]): Quat => quat(list[0], list[1], list[2], list[3]);

export const zero = vec();
export const up = vec(0, 1, 0);
export const forward = vec(0, 0, -1);
export const unturned = quat();

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
/** The same angle, between -π and π. */
export const shortest = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));

export const add = (a: Vec3, b: Vec3): Vec3 => vec(a.x + b.x, a.y + b.y, a.z + b.z);
export const sub = (a: Vec3, b: Vec3): Vec3 => vec(a.x - b.x, a.y - b.y, a.z - b.z);
export const scale = (v: Vec3, factor: number): Vec3 => vec(v.x * factor, v.y * factor, v.z * factor);
/** a + b × factor */
export const along = (a: Vec3, b: Vec3, factor: number): Vec3 =>
  vec(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a: Vec3, b: Vec3): Vec3 =>
  vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
export const length = (v: Vec3): number => Math.sqrt(dot(v, v));
export const distance = (a: Vec3, b: Vec3): number => length(sub(a, b));
export const isZero = (v: Vec3): boolean => v.x === 0 && v.y === 0 && v.z === 0;
export const lerp = (from: Vec3, to: Vec3, fraction: number): Vec3 => along(from, sub(to, from), fraction);

/** Zero stays zero. */
export function normalized(v: Vec3): Vec3 {
  const size = length(v);
  return size > 0 ? vec(v.x / size, v.y / size, v.z / size) : zero;
}

/** The rotation `b` followed by `a`. */
export const multiply = (a: Quat, b: Quat): Quat =>
  quat(
    a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  );
export const inverse = (q: Quat): Quat => quat(-q.x, -q.y, -q.z, q.w);

export function rotate(q: Quat, v: Vec3): Vec3 {
  const twice = scale(cross(q, v), 2);
  return add(along(v, twice, q.w), cross(q, twice));
}

/** A turn about the vector, by its length in radians. */
export function turnBy(turn: Vec3): Quat {
  const angle = length(turn);
  if (angle === 0) return unturned;
  const axis = scale(turn, Math.sin(angle / 2) / angle);
  return quat(axis.x, axis.y, axis.z, Math.cos(angle / 2));
}

/** The vector that turns `from` into `to`, the short way round. */
export function turnBetween(from: Quat, to: Quat): Vec3 {
  const q = multiply(to, inverse(from));
  return scale(normalized(q), (q.w < 0 ? -2 : 2) * Math.atan2(length(q), Math.abs(q.w)));
}

export const slerp = (from: Quat, to: Quat, fraction: number): Quat =>
  multiply(turnBy(scale(turnBetween(from, to), fraction)), from);

/** A positive yaw turns left, a positive pitch looks up, and a positive roll leans left. */
export const attitude = (yaw: number, pitch = 0, roll = 0): Quat =>
  multiply(multiply(turnBy(vec(0, yaw, 0)), turnBy(vec(pitch, 0, 0))), turnBy(vec(0, 0, roll)));

export const yawAlong = (direction: Vec3): number => Math.atan2(-direction.x, -direction.z);
export const yawOf = (q: Quat): number => yawAlong(rotate(q, forward));

export const toWorld = (frame: Pose, local: Vec3): Vec3 => add(frame.position, rotate(frame.rotation, local));
export const toLocal = (frame: Pose, point: Vec3): Vec3 => rotate(inverse(frame.rotation), sub(point, frame.position));

export const compose = (frame: Pose, local: Pose): Pose => ({
  position: toWorld(frame, local.position),
  rotation: multiply(frame.rotation, local.rotation),
});

/** Where `pose` ends up if it is carried along by a frame that moves. */
export const carried = (pose: Pose, from: Pose, to: Pose): Pose =>
  compose(to, { position: toLocal(from, pose.position), rotation: multiply(inverse(from.rotation), pose.rotation) });
