import type { Client, Entity, wire } from "../library/index.ts";
import { along, distance, length, toLocal, up, vec, type Vec3 } from "../library/math.ts";
import { Plane } from "../library/geometry/plane.ts";
import { sizeOf } from "./geometry/colliders.ts";
import { isSensor } from "./models.ts";

/** A pilot flies a built-in helicopter, and a driver has the first seat of anything else. */
export type PlayerRole = "onFoot" | "pilot" | "driver" | "passenger" | "spectator";

/** The local player in one frame's scene: its role, its vehicle and what is in reach. */
export interface PlayerContext {
  scene: ReadonlyMap<number, Entity>;
  joints: Client["joints"];
  role: PlayerRole;
  /** The plane of a side-scroller. */
  wall?: Plane;
  me?: Entity;
  /** The one that the player sits in. */
  vehicle?: Entity;
  /** The nearest vehicle in reach that has a free seat. */
  toBoard?: Entity;
  held?: Entity;
  toGrab?: Entity;
  /** A guess, as a description does not say whether its script has an `onInteract`. */
  toInteractWith?: Entity;
  /** The vehicles that have a pilot. */
  piloted: ReadonlySet<number>;
  /** Those of the controller that the player's inputs go to, if there is one. */
  buttons: readonly string[];
  /** A character's, which its controller may change. */
  heightOf(character: Entity): number;
}

const walls = new WeakMap<wire.Plane, Plane>();

/** The plane that a side-scroller's characters keep to; it is cached for as long as the welcome is kept. */
function sidePlaneOf(character: wire.CharacterSettings | undefined): Plane | undefined {
  const described = character?.plane;
  if (described && !walls.has(described)) walls.set(described, new Plane(described));
  return described && walls.get(described);
}

// To the shape's box.
function distanceToBox(point: Vec3, entity: Entity): number {
  const [local, size] = [toLocal(entity, point), sizeOf(entity.description.shape)];
  const outside = (axis: keyof Vec3) => Math.max(0, Math.abs(local[axis]) - size[axis] / 2);
  return length(vec(outside("x"), outside("y"), outside("z")));
}

function itemsInReach(scene: PlayerContext["scene"], me: Entity, reach: number) {
  const middle = along(me.position, up, sizeOf(me.description.shape).y / 2);
  const near = [...scene.values()]
    .filter(({ description }) => description.grabbable || description.scripted)
    .map((entity) => ({ entity, gap: distanceToBox(middle, entity) }))
    .filter(({ entity, gap }) => gap <= reach || entity.carrier === me.id)
    .sort((a, b) => a.gap - b.gap)
    .map(({ entity }) => entity);
  return {
    held: near.find(({ description, carrier }) => description.grabbable && carrier === me.id),
    toGrab: near.find(({ description, carrier }) => description.grabbable && scene.get(carrier)?.kind !== "character"),
    toInteractWith: near.find(
      (entity) => !entity.description.grabbable && !isSensor(entity) && entity.description.seats.length === 0,
    ),
  };
}

export function playerContext(client: Client): PlayerContext {
  const context = surroundingsOf(client);
  const settings = client.welcome?.character;
  const ofVehicle = context.me?.seat === 0 ? context.vehicle?.description.controller : undefined;
  return {
    ...context,
    joints: client.joints,
    wall: sidePlaneOf(settings),
    buttons: (context.role === "onFoot" ? settings?.controller : ofVehicle)?.buttons ?? [],
    heightOf: ({ id, description }) =>
      (settings?.controller && client.controller(id)?.height) ?? sizeOf(description.shape).y,
  };
}

function surroundingsOf(client: Client): Omit<PlayerContext, "joints" | "wall" | "buttons" | "heightOf"> {
  const scene = client.scene();
  const occupants = new Map<number, number>();
  const piloted = new Set<number>();
  for (const { seat, carrier } of scene.values()) {
    if (seat !== undefined) occupants.set(carrier, (occupants.get(carrier) ?? 0) + 1);
    if (seat === 0) piloted.add(carrier);
  }
  if (client.welcome?.entity === 0) return { scene, piloted, role: "spectator" };
  const me = scene.get(client.welcome?.entity ?? 0);
  if (!me) return { scene, piloted, role: "onFoot" };
  if (me.seat !== undefined) {
    const vehicle = scene.get(me.carrier);
    const role = me.seat !== 0 ? "passenger" : vehicle?.kind === "helicopter" ? "pilot" : "driver";
    return { scene, piloted, me, role, vehicle, held: itemsInReach(scene, me, 0).held };
  }

  let toBoard: Entity | undefined;
  let reach = client.welcome?.character?.rideReach ?? 0;
  const items = itemsInReach(scene, me, reach);
  for (const entity of scene.values()) {
    const free = entity.description.seats.length / 3 > (occupants.get(entity.id) ?? 0);
    const gap = free ? distance(entity.position, me.position) : Infinity;
    if (gap <= reach) [toBoard, reach] = [entity, gap];
  }
  return { scene, piloted, me, role: "onFoot", toBoard, ...items };
}
