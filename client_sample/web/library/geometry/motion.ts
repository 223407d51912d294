// A port of core/math/motion.cpp.
import { rotationAlong } from "./curve.ts";
import {
  add,
  along,
  clamp,
  isZero,
  multiply,
  quatOf,
  rotate,
  scale,
  sub,
  turnBetween,
  turnBy,
  vec,
  vecOf,
  type Pose,
  type Vec3,
} from "../math.ts";
import type { Path } from "./path.ts";
import { Track } from "./track.ts";
import type * as wire from "../wire.ts";

export interface MotionSample extends Pose {
  velocity: Vec3;
  spin: Vec3;
  /** A follower's distance along its path. */
  progress?: number;
  /** Changes when a follower jumps from the end of an open path to its start, and when a track jumps. */
  lap: number;
}

interface Progress {
  distance: number;
  lap: number;
}

const remainder = (value: number, period: number) => clamp(value - Math.floor(value / period) * period, 0, period);

// Godot's rule: a whole number of laps is the end of the path, except that zero is its start.
function wrapped(distance: number, length: number): number {
  const nearlyZero = 1e-5;
  const rest = remainder(distance, length);
  return rest < nearlyZero && Math.abs(distance) >= nearlyZero ? length : rest;
}

// From here on, a wait counts as the distance that the follower would have covered meanwhile.
function pingPong(follow: wire.Follow, length: number, seconds: number): number {
  const pace = Math.abs(follow.speed);
  const leg = length + follow.wait * pace;
  const start = clamp(follow.progress, 0, length);
  const phase = remainder((follow.speed < 0 ? leg + length - start : start) + pace * seconds, 2 * leg);
  return phase < leg ? Math.min(phase, length) : Math.max(length - (phase - leg), 0);
}

function looped(follow: wire.Follow, length: number, seconds: number): Progress {
  const start = wrapped(follow.progress, length);
  const pace = Math.abs(follow.speed);
  if (follow.wait * pace === 0) {
    const travelled = start + follow.speed * seconds;
    const distance = wrapped(travelled, length);
    return { distance, lap: Math.round((travelled - distance) / length) };
  }
  const backwards = follow.speed < 0;
  const lapLength = length + follow.wait * pace;
  const travelled = (backwards ? length - start : start) + pace * seconds;
  const lap = Math.floor(travelled / lapLength);
  const distance = clamp(travelled - lap * lapLength, 0, length);
  return backwards ? { distance: length - distance, lap: -lap } : { distance, lap };
}

function progressOf(follow: wire.Follow, { curve }: Path, seconds: number): Progress {
  if (curve.length === 0) return { distance: 0, lap: 0 };
  if (follow.pingPong) return { distance: pingPong(follow, curve.length, seconds), lap: 0 };
  if (!follow.loop) return { distance: clamp(follow.progress + follow.speed * seconds, 0, curve.length), lap: 0 };
  const progress = looped(follow, curve.length, seconds);
  return curve.closed ? { distance: progress.distance, lap: 0 } : progress;
}

function poseOnPath(follow: wire.Follow, path: Path, start: Pose, distance: number): Pose {
  if (path.curve.length === 0) return start;
  const spot = path.curve.sample(distance, follow.cubic);
  const offset = vec(follow.hOffset, follow.vOffset);
  if (!follow.rotates) return { position: path.toWorld(add(spot.position, offset)), rotation: start.rotation };
  if (!path.plane) {
    const rotation = rotationAlong(spot);
    return { position: add(spot.position, rotate(rotation, offset)), rotation };
  }
  const ahead = spot.direction;
  return {
    position: path.toWorld(along(along(spot.position, ahead, offset.x), vec(-ahead.y, ahead.x), offset.y)),
    rotation: path.plane.rotationFor(isZero(ahead) ? 0 : Math.atan2(ahead.y, ahead.x)),
  };
}

function onTrack(track: Track, seconds: number, step: number) {
  const { position, lap } = track.at(seconds);
  // A jump is no velocity, so then the step after stands in for the one before.
  const signedStep = [step, -step].find((span) => track.at(seconds - span).lap === lap);
  const velocity = signedStep ? scale(sub(position, track.at(seconds - signedStep).position), 1 / signedStep) : vec();
  return { position, velocity, lap };
}

/** A rule that gives a pose at any time. */
export class Motion {
  readonly start: Pose;
  readonly #since: number;
  readonly #velocity: Vec3;
  readonly #spin: Vec3;
  readonly #follow: wire.Follow | undefined;
  readonly #path: Path | undefined;
  readonly #track: Track | undefined;

  constructor(motion: wire.Motion, path: Path | undefined) {
    this.start = { position: vecOf(motion.position), rotation: quatOf(motion.rotation) };
    this.#since = Number(motion.since);
    this.#velocity = vecOf(motion.velocity);
    this.#spin = vecOf(motion.spin);
    this.#follow = motion.follow;
    this.#path = path;
    this.#track = motion.track?.times.length ? new Track(motion.track) : undefined;
  }

  at(tick: number, tickRate: number): MotionSample {
    const seconds = Math.max(0, tick - this.#since) / tickRate;
    const sample = this.#beforeSpin(seconds, 1 / tickRate);
    if (!isZero(this.#spin)) sample.spin = add(sample.spin, this.#spin);
    return isZero(this.#spin)
      ? sample
      : { ...sample, rotation: multiply(turnBy(scale(this.#spin, seconds)), sample.rotation) };
  }

  #beforeSpin(seconds: number, step: number): MotionSample {
    const [follow, path, start] = [this.#follow, this.#path, this.start];
    if (this.#track) return { ...onTrack(this.#track, seconds, step), rotation: start.rotation, spin: vec() };
    if (!follow || !path) {
      const position = along(start.position, this.#velocity, seconds);
      return { position, rotation: start.rotation, velocity: this.#velocity, spin: vec(), lap: 0 };
    }
    const now = progressOf(follow, path, seconds);
    const pose = poseOnPath(follow, path, start, now.distance);
    // The jump back to the start of a path is no velocity, so then the step after stands in for the one before.
    const signedStep = progressOf(follow, path, seconds - step).lap === now.lap ? step : -step;
    const other = poseOnPath(follow, path, start, progressOf(follow, path, seconds - signedStep).distance);
    return {
      position: pose.position,
      rotation: pose.rotation,
      velocity: scale(sub(pose.position, other.position), 1 / signedStep),
      spin: scale(turnBetween(other.rotation, pose.rotation), 1 / signedStep),
      progress: now.distance,
      lap: now.lap,
    };
  }
}
