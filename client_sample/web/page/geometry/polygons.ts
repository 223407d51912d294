import type { TilePolygon } from "../../library/geometry/tile_polygons.ts";
import { vec, type Vec3 } from "../../library/math.ts";

/** In the polygon's plane, whatever the point's z. Negative inside. */
export function distanceToPolygon({ corners }: TilePolygon, { x, y }: Vec3): number {
  let [least, inside, from] = [Infinity, corners.length > 2, corners.at(-1) ?? vec()];
  for (const to of corners) {
    const [ex, ey, px, py] = [to.x - from.x, to.y - from.y, x - from.x, y - from.y];
    const share = Math.min(Math.max((px * ex + py * ey) / (ex * ex + ey * ey || 1), 0), 1);
    least = Math.min(least, (px - share * ex) ** 2 + (py - share * ey) ** 2);
    inside &&= ex * py - ey * px >= 0;
    from = to;
  }
  return inside ? -Math.sqrt(least) : Math.sqrt(least);
}
