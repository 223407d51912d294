import type { Client, Entity } from "../library/index.ts";
import { distance } from "../library/math.ts";

export type Role = "walker" | "pilot" | "passenger" | "spectator";

/** The player's part in one frame's scene. */
export interface Situation {
  scene: ReadonlyMap<number, Entity>;
  role: Role;
  me?: Entity;
  /** The one that the player sits in. */
  vehicle?: Entity;
  /** The nearest vehicle in reach that has a free seat. */
  offer?: Entity;
  /** The vehicles that have a pilot. */
  piloted: ReadonlySet<number>;
}

export function situationOf(client: Client): Situation {
  const scene = client.scene();
  const occupants = new Map<number, number>();
  const piloted = new Set<number>();
  for (const { seat, carrier } of scene.values()) {
    if (seat !== undefined) occupants.set(carrier, (occupants.get(carrier) ?? 0) + 1);
    if (seat === 0) piloted.add(carrier);
  }
  if (client.welcome?.entity === 0) return { scene, piloted, role: "spectator" };
  const me = scene.get(client.welcome?.entity ?? 0);
  if (!me) return { scene, piloted, role: "walker" };
  if (me.seat !== undefined) {
    return { scene, piloted, me, role: me.seat === 0 ? "pilot" : "passenger", vehicle: scene.get(me.carrier) };
  }

  let offer: Entity | undefined;
  let reach = client.welcome?.character?.rideReach ?? 0;
  for (const entity of scene.values()) {
    const free = entity.description.seats.length / 3 > (occupants.get(entity.id) ?? 0);
    const gap = free ? distance(entity.position, me.position) : Infinity;
    if (gap <= reach) [offer, reach] = [entity, gap];
  }
  return { scene, piloted, me, role: "walker", offer };
}
