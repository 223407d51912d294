import type { Entity } from "../../library/index.ts";

export const [dark, steel, white] = [0x262b38, 0x8d97a5, 0xf4f3ee];

const byKind: Partial<Record<string, number>> = {
  solid: 0x9aa39a,
  platform: 0x2f9be0,
  crate: 0xc8914f,
  helicopter: 0xe5383b,
  mob: 0x9b4fe0,
};
const bright = [0xff7b2e, 0x2ea8ff, 0x39c96b, 0xff5c9d, 0xffc629, 0x9d6bff, 0x1fcfc4, 0xf04848];
const earthy = [0xb8613f, 0x8fa35c, 0x7d93a8, 0xd1a94f, 0x9c7b9e, 0x5f9c8f, 0xa89078];

/** The same name always gets the same colour. */
function pick(colors: readonly number[], name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 31 + name.charCodeAt(index)) % 65521;
  return colors[hash % colors.length] ?? white;
}

export const colorOf = ({ description, kind, name }: Entity): number =>
  description.color ?? byKind[kind] ?? pick(bright, name);

export const tileColor = (name: string): number => (name === "brick" ? 0xb8613f : pick(earthy, name));
