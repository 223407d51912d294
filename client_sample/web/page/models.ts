import type { Entity } from "../library/index.ts";

/** Its `data.model`, or else the last word of its name. */
export function modelOf({ data, name }: Entity): string {
  const model = typeof data === "object" && data && !Array.isArray(data) ? data.model : undefined;
  return typeof model === "string" ? model : name.slice(name.search(/[^ _-]*$/));
}

export const isHelicopter = (entity: Entity): boolean =>
  entity.kind === "helicopter" || (entity.description.seats.length > 0 && modelOf(entity) === "helicopter");

export const isSensor = ({ kind }: Entity): boolean => kind === "mob" || kind === "trigger";
