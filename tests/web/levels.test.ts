// Meshes and tile polygons in the page: what stops the camera, and the faces that are drawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Terrain } from "../../client_sample/web/library/geometry/terrain.ts";
import { wire, type Entity } from "../../client_sample/web/library/index.ts";
import { attitude, unturned, vec, zero } from "../../client_sample/web/library/math.ts";
import { castSphere, colliderOf, collidersNear, distanceTo } from "../../client_sample/web/page/geometry/colliders.ts";
import { meshChunk } from "../../client_sample/web/page/view/chunk_mesher.ts";
import { create, type MessageInitShape } from "../../client_sample/web/tools/test_kit.ts";
import { assertNear } from "./support/checks.ts";
import { asReceived } from "./support/fake_server.ts";

const characterRadius = 0.3;
const wall = { name: "side", kind: "wall", pixelsPerMeter: 16 };
const still = { rotation: unturned, velocity: zero, spin: zero, carrier: 0, teleports: 0 };

const legend = " #/-H.";
const tiles = [
  { solid: true },
  { solid: true, polygons: [{ points: [0, 16, 16, 0, 16, 16] }] },
  { solid: true, polygons: [{ points: [0, 0, 0, 4, 16, 4, 16, 0], oneWay: true }] },
  { climbable: true },
  {},
];

/** Tiles of a metre. The last row's top is at y = 0, and the first column starts at x = 0. */
function terrainFromRows(...rows: string[]): Terrain {
  const cells = rows.flatMap((row) => Array.from(row.padEnd(32), (letter) => legend.indexOf(letter)));
  const layer = {
    name: "level",
    plane: "side",
    tileSize: [16, 16],
    offset: [0, 16 - 16 * rows.length],
    depth: 1,
    tiles,
  };
  const tileChunks = [{ layer: "level", runs: cells.flatMap((tile) => [1, tile]) }];
  const terrain = new Terrain();
  const { value } = asReceived({ case: "scenery", value: { planes: [wall], tileLayers: [layer], tileChunks } });
  terrain.apply(value as wire.Scenery);
  return terrain;
}

function entityOf(shape: MessageInitShape<typeof wire.ShapeSchema>): Entity {
  const description = { ...create(wire.DescriptionSchema, { shape }), data: null };
  return { ...still, id: 2, name: "", kind: "solid", data: null, shared: {}, description, position: zero };
}

test("a falling ball stops on blocks and slopes, and passes ladders", () => {
  const level = terrainFromRows(" /H", "###");
  const restingHeight = (x: number) => {
    const from = vec(x, 4);
    const falls = collidersNear([], level, from, 6).map((collider) => castSphere(collider, from, vec(0, -1), 0.1, 9));
    return 4 - Math.min(...falls);
  };
  assertNear(restingHeight(0.5), 0.1, 0.01);
  assertNear(restingHeight(1.5), 0.5 + 0.1 * Math.SQRT2, 0.01);
  assertNear(restingHeight(2.5), 0.1, 0.01);
});

test("the nearest of many triangles is found", () => {
  // A strip that rises by 1 in 2 for 3 m, and is upright from there.
  const profile = [...Array.from({ length: 31 }, (_, step) => [step / 10, step / 20]), [3, 6]];
  const vertices = profile.flatMap((point) => [...point, -2, ...point, 2]);
  const triangles = profile.slice(1).flatMap((_, step) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * step + corner));
  const strip = colliderOf(entityOf({ type: "mesh", vertices, triangles }));
  assertNear(distanceTo(strip, vec(1, 1)), 0.5 / Math.hypot(1, 0.5), 1e-9);
  assertNear(distanceTo(strip, vec(2.75, 4)), 0.25, 1e-9);
});

test("the size of a mesh is that of the box about its origin that holds its vertices", () => {
  const mesh = entityOf({ type: "mesh", vertices: [1, 0, 0, -3, 0, 1, 0, 0, 2], triangles: [0, 1, 2] });
  assert.deepEqual(colliderOf(mesh).size, vec(6, 0, 4));
});

test("a hull has an inside, and a mesh has none", () => {
  const corner = { vertices: [0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 3], triangles: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] };
  const hull = colliderOf(entityOf({ type: "convex", ...corner }));
  assertNear(distanceTo(hull, vec(0.5, 0.25, 0.5)), -0.25, 1e-9);
  assertNear(distanceTo(hull, vec(2, 2, 2)), Math.sqrt(3), 1e-9);
  assertNear(distanceTo({ ...hull, rotation: attitude(Math.PI) }, vec(-7, 0, 3)), 5, 1e-9);
  assertNear(distanceTo(colliderOf(entityOf({ type: "mesh", ...corner })), vec(0.5, 0.25, 0.5)), 0.25, 1e-9);
});

test("tiles that touch share their faces, and decorations lie behind the player", () => {
  const geometryOf = (...rows: string[]) => {
    const layer = terrainFromRows(...rows).layers.get("level") ?? assert.fail();
    return meshChunk(layer, layer.chunkAt(0, 0) ?? assert.fail(), 0, true).toGeometry();
  };
  const filled = geometryOf(...Array<string>(32).fill("#".repeat(32)));
  assert.ok(filled.getAttribute("position").count / 3 < 400, "1,024 separate boxes would have 12,288 triangles");
  const bush = geometryOf("..");
  bush.computeBoundingBox();
  assert.ok((bush.boundingBox?.max.z ?? 0) < -characterRadius);
});
