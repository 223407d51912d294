import type { Entity, wire } from "../../library/index.ts";
import type { TileLayer } from "../../library/geometry/tile_layer.ts";

export const [dark, steel, white] = [0x262b38, 0x8d97a5, 0xf4f3ee];
export const [grass, ladderColor, ledgeColor] = [0x6cc04a, 0x4a3826, 0xd9a257];

const byKind: Partial<Record<string, number>> = {
  solid: 0x9aa39a,
  platform: 0x2f9be0,
  crate: 0xc8914f,
  helicopter: 0xe5383b,
  mob: 0x9b4fe0,
};
const bright = [0xff7b2e, 0x2ea8ff, 0x39c96b, 0xff5c9d, 0xffc629, 0x9d6bff, 0x1fcfc4, 0xf04848];
const earthy = [0xb8613f, 0x8fa35c, 0x7d93a8, 0xd1a94f, 0x9c7b9e, 0x5f9c8f, 0xa89078];

const soils = [0x9a6a45, 0x8c6a52, 0x94705a];
const fields = [0x9fb86f, 0xd8c58d, 0x8db27c];
const byWord: [RegExp, number][] = [
  [/\bbrick\b/, 0xb8613f],
  [/\b(water|sea|river)\b/, 0x3f93d8],
  [/\b(lava|fire|spikes?)\b/, 0xe8502e],
  [/\b(grass|leaf|leaves|bush|trees?)\b/, 0x62a850],
  [/\b(ice|snow|clouds?)\b/, 0xd5ebf5],
  [/\b(sand|desert)\b/, 0xdcc489],
  [/\b(coin|gold|gem)\b/, 0xffc629],
  [/\b(dirt|earth|soil)\b/, 0x9a6a45],
  [/\b(stone|rock)\b/, 0x8a919c],
];

export function mixColors(from: number, to: number, share: number): number {
  const channel = (shift: number) =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** For decoration, which lies behind the player. */
export const dimmed = (color: number): number => mixColors(color, 0x46607c, 0.55);

/** The same name always gets the same colour. */
function pick(colors: readonly number[], name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 31 + name.charCodeAt(index)) % 65521;
  return colors[hash % colors.length] ?? white;
}

export function colorOf({ description, shared: { color }, kind, name }: Entity): number {
  if (typeof color === "string" && /^#[\da-f]{6}$/i.test(color)) return parseInt(color.slice(1), 16);
  return (
    description.color ?? (description.oneWay && kind === "solid" ? ledgeColor : byKind[kind]) ?? pick(bright, name)
  );
}

/** An imported tile has a number for a name. Those of a layer are shades of one colour, or it would be a patchwork. */
export function tileColor(tile: wire.Tile, { name: layer, plane, tiles }: TileLayer): number {
  // A slope is made of the same as the ground that it leads up to.
  const isSlope = ({ name }: wire.Tile) => /slope|ramp/i.test(name);
  const { name, solid } = isSlope(tile) ? (tiles.find((other) => other.solid && !isSlope(other)) ?? tile) : tile;
  const words = name.toLowerCase().replace(/[^a-z]/g, " ");
  const known = byWord.find(([word]) => word.test(words))?.[1];
  if (!/\d/.test(name)) return known ?? pick(earthy, name);
  const base = known ?? pick(solid ? soils : fields, layer);
  return mixColors(base, pick(earthy, name), !plane.isWall ? 0.3 : solid ? 0.08 : 0.25);
}
