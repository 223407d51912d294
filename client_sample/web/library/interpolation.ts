// Where the server had things at a tick, by what it has reported.
import { blend, placedOn, placementOf, type Placement } from "./entity.ts";
import { along, isZero } from "./math.ts";
import type { Known, Mirror } from "./mirror.ts";

export interface Moment {
  tick: number;
  /** Ticks between snapshots. Without it each state holds until the next, and nothing is interpolated. */
  interval?: number;
}

/** The longest chain of carriers that is followed. */
export const tallestStack = 16;

const longestCoastSeconds = 0.25;

export function byRule({ motion, revision }: Known, tick: number, tickRate: number): Placement | undefined {
  if (!motion) return undefined;
  const { position, rotation, velocity, spin, progress, lap } = motion.at(tick, tickRate);
  return { position, rotation, velocity, spin, progress, carrier: 0, teleports: revision + lap };
}

function inWorld(mirror: Mirror, local: Placement, moment: Moment, depth: number): Placement | undefined {
  if (local.carrier === 0) return local;
  const carrier = placementAt(mirror, local.carrier, moment, depth + 1);
  return carrier && placedOn(carrier, local);
}

function byStates(mirror: Mirror, id: number, moment: Moment, depth: number): Placement | undefined {
  const { tick, interval } = moment;
  const history = mirror.histories.get(id) ?? [];
  const index = history.findLastIndex((entry) => entry.tick <= tick);
  const [before, after] = [history[Math.max(index, 0)], history[index + 1]];
  if (!before) return undefined;
  const from = placementOf(before.state);
  if (index < 0 || !interval) return inWorld(mirror, from, moment, depth);
  if (!after) {
    const coast = Math.min((tick - before.tick) / mirror.tickRate, longestCoastSeconds);
    return inWorld(mirror, { ...from, position: along(from.position, from.velocity, coast) }, moment, depth);
  }

  const to = placementOf(after.state);
  // Nothing is sent of what rests, so it set off only in the last interval.
  const start = isZero(from.velocity) ? Math.max(before.tick, after.tick - interval) : before.tick;
  const fraction = to.teleports === from.teleports ? Math.max(0, (tick - start) / (after.tick - start)) : 0;
  if (from.carrier === to.carrier) return inWorld(mirror, blend(from, to, fraction), moment, depth);

  const first = inWorld(mirror, from, { tick: fraction > 0 ? start : tick, interval }, depth);
  const second = inWorld(mirror, to, { tick: after.tick, interval }, depth);
  return first && second ? blend(first, second, fraction) : (first ?? second);
}

/** In the world's frame. Nothing if the entity, or something that it depends on, has not arrived. */
export function placementAt(mirror: Mirror, id: number, moment: Moment, depth = 0): Placement | undefined {
  const known = mirror.inView.get(id);
  if (!known || depth > tallestStack) return undefined;
  const ruled = byRule(known, moment.tick, mirror.tickRate);
  const { parent, streamed } = known.description;
  if (parent !== undefined) {
    const whole = placementAt(mirror, parent, moment, depth + 1);
    return whole && ruled && placedOn(whole, { ...ruled, teleports: whole.teleports });
  }
  if (!streamed) return ruled;
  const placement = byStates(mirror, id, moment, depth);
  return placement && ruled ? { ...placement, progress: ruled.progress } : placement;
}
