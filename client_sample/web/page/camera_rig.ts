import type { JsonValue } from "@bufbuild/protobuf";
import type { Client, Entity, wire } from "../library/index.ts";
import {
  add,
  along,
  attitude,
  clamp,
  distance,
  forward,
  inverse,
  length,
  rotate,
  scale,
  shortest,
  sub,
  up,
  vec,
  yawOf,
  zero,
  type Pose,
  type Vec3,
} from "../library/math.ts";
import type { Plane } from "../library/geometry/plane.ts";
import { castSphere, sizeOf, collidersNear } from "./geometry/colliders.ts";
import type { Axes } from "./input/controls.ts";
import { isHelicopter } from "./models.ts";
import { easeFactor, SideCamera } from "./side_camera.ts";
import type { PlayerContext } from "./player_context.ts";

// The view looks down by this much when `pitch` is zero, so that a pilot who hovers sees the ground.
const restingTilt = 0.24;
const downwardTilt = 1.5;
const maxPitch = 1.25;
const maxFlightPitch = 0.65;
const turningSpeed = 2; // radians a second, by key or stick
const chaseSpeed = 5; // from which the camera follows a vehicle's heading most closely
const spectatorSpeed = 22;
const clearance = 0.3;
const topDownView = { tilt: 45, zoom: 2 }; // for a floor of tiles

/**
 * Orbits the player, or roams freely for a spectator. It turns at once; only its distance and focus are eased.
 * In a side-scroller it faces the wall instead.
 */
export class CameraRig {
  yaw = 0;
  pitch = 0;
  position = vec(0, 25, 45);
  #zoom = 1;
  #boom = 0;
  #subject: Entity | undefined;
  #deck: Entity | undefined;
  #focus = zero;
  #lag = zero;
  #flying = false;
  /** From 0 to 1. It tilts the view alone, and not the `pitch` that a helicopter follows. */
  #lookDown = 0;
  #view = "";
  #startingPitch = 0;
  #side: SideCamera | undefined;

  /** What a side view is centred on. */
  get sideFocus(): Vec3 | undefined {
    return this.#side?.focus;
  }

  get pose(): Pose {
    if (this.#side) return this.#side.pose;
    const pitch = (this.pitch - restingTilt) * (1 - this.#lookDown) - downwardTilt * this.#lookDown;
    return { position: this.position, rotation: attitude(this.yaw, pitch) };
  }

  turn(left: number, upwards: number): void {
    if (this.#side) return;
    const limit = this.#flying ? maxFlightPitch : maxPitch;
    this.yaw = shortest(this.yaw + left);
    this.pitch = clamp(this.pitch + upwards, -limit, limit);
  }

  zoom(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 0.4, 6);
  }

  /** The next subject is a new character, to be seen from behind, and perhaps in a world that suggests no view. */
  forgetSubject(): void {
    if (this.#view) [this.#view, this.#startingPitch, this.#zoom] = ["", 0, 1];
    this.#subject = undefined;
  }

  update(client: Client, context: PlayerContext, axes: Axes, seconds: number): void {
    const isTopDown = !context.wall && [...client.terrain.layers.values()].some(({ plane }) => !plane.isWall);
    this.#applySuggestedView(client.publicState.get("view") ?? (isTopDown ? topDownView : undefined));
    if (context.wall) {
      this.#faceWall(client, context, context.wall, axes, seconds);
      return;
    }
    if (client.welcome) this.#side = undefined;
    const flying = context.role === "pilot" || context.role === "driver";
    if (flying && !this.#flying) this.pitch = 0; // or it would tip over on the ground
    this.#flying = flying;
    const lookDown = context.vehicle && isHelicopter(context.vehicle) ? axes.lookDown : 0;
    this.#lookDown += (lookDown - this.#lookDown) * easeFactor(seconds, 0.08);
    this.turn(axes.turnLeft * turningSpeed * seconds, (axes.tiltUp * turningSpeed * seconds) / 2);
    const subject = context.vehicle ?? context.me;
    if (subject) {
      this.#turnWithDeck(context);
      if (context.role === "driver" && !context.vehicle?.description.scripted) this.#chase(subject, seconds);
      this.#orbit(client, context, subject, seconds);
    } else if (context.role === "spectator") {
      const heading = along(rotate(this.pose.rotation, vec(axes.right, 0, -axes.forward)), up, axes.rise);
      this.position = along(this.position, heading, spectatorSpeed * this.#zoom * seconds);
    }
  }

  #faceWall(
    client: Client,
    { scene, role, me, vehicle }: PlayerContext,
    wall: Plane,
    axes: Axes,
    seconds: number,
  ): void {
    if (this.#side?.plane !== wall) this.#side = new SideCamera(wall, subjectHeightOf(client.welcome));
    const subject = vehicle ?? me;
    if (subject) this.#side.follow(subject, axes.right, this.#zoom, innerWidth / Math.max(innerHeight, 1), seconds);
    else if (role === "spectator" && scene.size + client.terrain.layers.size > 0) {
      const start = [...scene.values()].find(({ kind }) => kind === "character")?.position ?? wall.pose.position;
      this.#side.moveSpectator(start, axes.right, clamp(axes.forward + axes.rise, -1, 1), this.#zoom, seconds);
    }
    // What is held, and a script that asks, get the way that the player faces.
    [this.yaw, this.pitch, this.position] = [yawOf(subject?.rotation ?? wall.pose.rotation), 0, this.pose.position];
  }

  /** A world's scripts may suggest a view. The player can still change it. */
  #applySuggestedView(view: JsonValue | undefined): void {
    const { tilt, zoom } = typeof view === "object" && view && !Array.isArray(view) ? view : {};
    const key = JSON.stringify([tilt, zoom]);
    if (view === undefined || key === this.#view) return;
    this.#view = key;
    if (typeof tilt === "number") this.turn(0, restingTilt - (tilt * Math.PI) / 180 - this.pitch);
    if (typeof zoom === "number") this.zoom(zoom / this.#zoom);
    this.#startingPitch = this.pitch;
  }

  #turnWithDeck({ me, role, scene }: PlayerContext): void {
    const deck = role === "pilot" || role === "driver" ? undefined : scene.get(me?.carrier ?? 0);
    if (deck && deck.id === this.#deck?.id) this.turn(shortest(yawOf(deck.rotation) - yawOf(this.#deck.rotation)), 0);
    this.#deck = deck;
  }

  /** It swings behind a vehicle that is under way. A helicopter turns to the camera instead. */
  #chase(vehicle: Entity, seconds: number): void {
    const pace = clamp(rotate(inverse(vehicle.rotation), vehicle.velocity).z / -chaseSpeed, 0, 1);
    if (!isHelicopter(vehicle))
      this.turn(shortest(yawOf(vehicle.rotation) - this.yaw) * easeFactor(seconds * pace, 0.35), 0);
  }

  #orbit(client: Client, { scene, vehicle }: PlayerContext, subject: Entity, seconds: number): void {
    const size = sizeOf(subject.description.shape);
    const focus = along(subject.position, up, vehicle ? size.y * 1.4 : size.y);
    const wanted = (vehicle ? 5 + length(size) * 1.7 : size.y * 4.2) * this.#zoom;
    if (!this.#subject)
      [this.yaw, this.pitch, this.#boom, this.#lag] = [
        yawOf(subject.rotation),
        this.#flying ? 0 : this.#startingPitch,
        wanted,
        zero,
      ];
    else if (subject.id !== this.#subject.id && distance(this.#focus, focus) < wanted)
      this.#lag = sub(this.#focus, focus);
    this.#subject = subject;
    this.#lag = scale(this.#lag, 1 - easeFactor(seconds, 0.12));
    this.#focus = add(focus, this.#lag);

    const others = [...scene.values()].filter(
      ({ id, description }) => id !== subject.id && description.parent !== subject.id,
    );
    const back = scale(rotate(this.pose.rotation, forward), -1);
    this.#boom += (wanted - this.#boom) * easeFactor(seconds, 0.15);
    this.#boom = maxBoomLength(client, others, this.#focus, back, this.#boom);
    this.position = along(this.#focus, back, this.#boom);
  }
}

/** What a side view is sized by: the character, or a share of its jump if that is high. */
function subjectHeightOf(welcome: wire.Welcome | undefined): number {
  const { height = 1, jumpSpeed = 0 } = welcome?.character ?? {};
  const gravity = Math.abs(welcome?.gravity ?? 0);
  const jump = gravity > 0 ? jumpSpeed ** 2 / (2 * gravity) : 0;
  return clamp(jump * 0.35, height, 2 * height);
}

/** How far the boom can reach before something large would hide the player. */
function maxBoomLength(client: Client, entities: Entity[], from: Vec3, direction: Vec3, limit: number): number {
  const [minBoom, maxChecked] = [1, 16];
  const checked = Math.min(limit, maxChecked);
  const large = entities.filter(({ kind, description }) => {
    const { x, y, z } = sizeOf(description.shape);
    if (description.shape?.type === "mesh") return true;
    return kind !== "helicopter" && Math.max(Math.min(x, y), Math.min(y, z), Math.min(x, z)) > 2;
  });
  const colliders = collidersNear(large, client.terrain, along(from, direction, checked / 2), checked / 2 + clearance);
  return Math.max(
    minBoom,
    colliders.reduce((free, collider) => castSphere(collider, from, direction, clearance, free), limit),
  );
}
