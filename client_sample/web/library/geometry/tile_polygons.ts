// The collision polygons of a tile, in metres from the middle of its cell's block.
import { vec, type Vec3 } from "../math.ts";
import type * as wire from "../wire.ts";

/** x runs along the plane's x, and y against its y. Seen from the plane's front, the corners go counter-clockwise. */
export interface TilePolygon {
  corners: readonly Vec3[];
  oneWay: boolean;
}

/** `cell` is in pixels. A tile without polygons has its whole cell. */
export function polygonsOf({ polygons }: wire.Tile, cell: Vec3, pixelsPerMeter: number): TilePolygon[] {
  const whole = { points: [0, 0, cell.x, 0, cell.x, cell.y, 0, cell.y], oneWay: false };
  return (polygons.length > 0 ? polygons : [whole]).map(({ points, oneWay }) => {
    const corners = Array.from({ length: points.length / 2 }, (_, index) =>
      vec(
        ((points[2 * index] ?? 0) - cell.x / 2) / pixelsPerMeter,
        (cell.y / 2 - (points[2 * index + 1] ?? 0)) / pixelsPerMeter,
      ),
    );
    const area = edgesOf(corners).reduce((sum, [from, to]) => sum + from.x * to.y - from.y * to.x, 0);
    return { corners: area < 0 ? corners.reverse() : corners, oneWay };
  });
}

export const edgesOf = (corners: readonly Vec3[]): [Vec3, Vec3][] =>
  corners.map((from, index) => [from, corners[(index + 1) % corners.length] ?? from]);
