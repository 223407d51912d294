// Computes where entities were at a tick, from the states that the server has sent.
import { blend, composePlacement, placementOf, type Placement } from "../entity.ts";
import { along, isZero } from "../math.ts";
import type { RemoteEntity, ReplicatedWorld } from "./replicated_world.ts";

export interface SampleTime {
  tick: number;
  /** Ticks between snapshots. Without it each state holds until the next, and nothing is interpolated. */
  interval?: number;
}

/** The longest chain of carriers that is followed. */
export const maxCarrierDepth = 16;

const maxExtrapolationSeconds = 0.25;

export function placementFromMotion(
  { motion, revision }: RemoteEntity,
  tick: number,
  tickRate: number,
): Placement | undefined {
  if (!motion) return undefined;
  const { position, rotation, velocity, spin, progress, lap } = motion.at(tick, tickRate);
  return { position, rotation, velocity, spin, progress, carrier: 0, teleports: revision + lap };
}

function toWorldFrame(
  world: ReplicatedWorld,
  local: Placement,
  time: SampleTime,
  depth: number,
): Placement | undefined {
  if (local.carrier === 0) return local;
  const carrier = placementAt(world, local.carrier, time, depth + 1);
  return carrier && composePlacement(carrier, local);
}

function placementFromHistory(
  world: ReplicatedWorld,
  id: number,
  time: SampleTime,
  depth: number,
): Placement | undefined {
  const { tick, interval } = time;
  const history = world.histories.get(id) ?? [];
  const index = history.findLastIndex((entry) => entry.tick <= tick);
  const [before, after] = [history[Math.max(index, 0)], history[index + 1]];
  if (!before) return undefined;
  const from = placementOf(before.state);
  if (index < 0 || !interval) return toWorldFrame(world, from, time, depth);
  if (!after) {
    const coast = Math.min((tick - before.tick) / world.tickRate, maxExtrapolationSeconds);
    return toWorldFrame(world, { ...from, position: along(from.position, from.velocity, coast) }, time, depth);
  }

  const to = placementOf(after.state);
  // A resting entity sends no states, so it must have started to move in the last interval.
  const start = isZero(from.velocity) ? Math.max(before.tick, after.tick - interval) : before.tick;
  const fraction = to.teleports === from.teleports ? Math.max(0, (tick - start) / (after.tick - start)) : 0;
  if (from.carrier === to.carrier) return toWorldFrame(world, blend(from, to, fraction), time, depth);

  const first = toWorldFrame(world, from, { tick: fraction > 0 ? start : tick, interval }, depth);
  const second = toWorldFrame(world, to, { tick: after.tick, interval }, depth);
  return first && second ? blend(first, second, fraction) : (first ?? second);
}

/** In the world's frame. Nothing if the entity, or something that it depends on, has not arrived. */
export function placementAt(world: ReplicatedWorld, id: number, time: SampleTime, depth = 0): Placement | undefined {
  const entity = world.inView.get(id);
  if (!entity || depth > maxCarrierDepth) return undefined;
  const fromMotion = placementFromMotion(entity, time.tick, world.tickRate);
  const { parent, streamed } = entity.description;
  if (parent !== undefined) {
    const parentPlacement = placementAt(world, parent, time, depth + 1);
    return (
      parentPlacement &&
      fromMotion &&
      composePlacement(parentPlacement, { ...fromMotion, teleports: parentPlacement.teleports })
    );
  }
  if (!streamed) return fromMotion;
  const placement = placementFromHistory(world, id, time, depth);
  return placement && fromMotion ? { ...placement, progress: fromMotion.progress } : placement;
}
