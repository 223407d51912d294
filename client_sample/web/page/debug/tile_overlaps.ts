import type { Client, Entity, wire } from "../../library/index.ts";
import { along, up, vec } from "../../library/math.ts";
import type { TileLayer } from "../../library/geometry/tile_layer.ts";
import { debugColors, type LineBatch } from "./line_batch.ts";

const reach = 3; // metres from a layer's tiles
const skin = 1e-3; // the query shape shrinks by this, to leave out tiles that it only touches

/** Asks the server which cells the character overlaps, in each layer near it in turn. */
export class TileOverlaps {
  readonly #answers = new Map<TileLayer, wire.Cell[]>();
  #asked: TileLayer[] = [];
  #turn = 0;
  #nextAt = 0;

  onAnswer({ id, cells }: wire.TileAnswer): void {
    const layer = this.#asked[id];
    if (layer) this.#answers.set(layer, cells);
  }

  update(client: Client, me: Entity | undefined, lines: LineBatch, now: number): void {
    const layers = (this.#asked = [...client.terrain.layers.values()]);
    const near = me ? layers.filter((layer) => layer.distanceTo(me.position) < reach) : [];
    const next = now >= this.#nextAt ? near[this.#turn++ % near.length] : undefined;
    if (me && next && client.status === "playing") {
      // Short of the limit, so that packets which bunch up are not refused.
      this.#nextAt = now + 1.25 / Math.min(client.welcome?.limits?.tileQuery?.rate ?? 1, 30);
      client.queryTiles({ id: layers.indexOf(next), layer: next.name, ...queryShapeOn(next, me) });
    }
    for (const layer of this.#answers.keys()) if (!near.includes(layer)) this.#answers.delete(layer);
    if (me) for (const [layer, cells] of this.#answers) drawCells(lines, layer, cells, me);
  }

  /** The counts, and then a line for each tile. */
  get summary(): string {
    const cells = [...this.#answers].flatMap(([layer, found]) => found.map((cell) => ({ layer, ...cell })));
    const tiles = cells.flatMap(({ layer, x, y, tile }) =>
      tile === undefined ? [] : `${tile} at ${x}, ${y} of ${layer.name}`,
    );
    return [`${tiles.length} tiles, ${cells.length - tiles.length} empty`, ...tiles].join("\n");
  }
}

function queryShapeOn({ plane }: TileLayer, { position, description }: Entity) {
  const { radius = 0, height = 0 } = description.shape ?? {};
  const centre = plane.toPixels(along(position, up, height / 2));
  // States are rounded to 1/256 m.
  const pixels = (metres: number, sides: number) =>
    Math.max(metres - sides * (skin + 1 / 256), metres / 2) * plane.pixelsPerMeter;
  const shape = plane.isWall
    ? { type: "capsule", radius: pixels(radius, 1), height: pixels(height, 2) }
    : { type: "circle", radius: pixels(radius, 1) };
  return { shape, position: [centre.x, centre.y] };
}

// Flat frames, level with the character. They stop short of each other, so that each shows its own colour.
function drawCells(lines: LineBatch, layer: TileLayer, cells: wire.Cell[], me: Entity): void {
  const { plane } = layer;
  const offPlane = plane.toPixels(me.position).z;
  for (const { x, y, tile } of cells) {
    const { position, rotation, size } = layer.block(x, y);
    const pose = { position: plane.toWorld({ ...plane.toPixels(position), z: offPlane }), rotation };
    const frame = plane.isWall ? vec(size.x * 0.94, size.y * 0.94, 0) : vec(size.x * 0.94, 0, size.z * 0.94);
    lines.box(tile === undefined ? debugColors.empty : debugColors.tile, pose, frame);
  }
}
