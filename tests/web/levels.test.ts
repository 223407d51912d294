// Meshes, tile polygons, ledges and tracks: the prediction of one's own character, and the faces that are drawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Entity, Stance } from "../../client_sample/web/library/entity.ts";
import type { TickInput } from "../../client_sample/web/library/prediction/walk_input.ts";
import { attitude, unturned, vec, zero, type Vec3 } from "../../client_sample/web/library/math.ts";
import { Motion } from "../../client_sample/web/library/geometry/motion.ts";
import { distanceTo, colliderOf, collidersNear } from "../../client_sample/web/library/geometry/colliders.ts";
import { predictCharacter } from "../../client_sample/web/library/prediction/character_step.ts";
import { Terrain } from "../../client_sample/web/library/geometry/terrain.ts";
import * as wire from "../../client_sample/web/library/wire.ts";
import { meshChunk } from "../../client_sample/web/page/view/chunk_mesher.ts";
import { create, type MessageInitShape } from "../../client_sample/web/tools/test_kit.ts";
import { assertNear } from "./support/checks.ts";

const sizes = { radius: 0.3, height: 1.8, stepHeight: 0.3, maxSlope: 0.8, walkSpeed: 4, jumpSpeed: 6, climbSpeed: 2 };
const wall = { name: "side", kind: "wall", pixelsPerMeter: 16 };
const still = { rotation: unturned, velocity: zero, spin: zero, carrier: 0, teleports: 0 };
const roundFoot = (slope: number) => 0.3 * (Math.hypot(1, slope) - 1);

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
  terrain.apply(create(wire.ScenerySchema, { planes: [wall], tileLayers: [layer], tileChunks }));
  return terrain;
}

function entityOf(shape: MessageInitShape<typeof wire.ShapeSchema>): Entity {
  const description = create(wire.DescriptionSchema, { shape });
  return { ...still, id: 2, name: "", kind: "solid", data: null, description, position: zero };
}

interface Start {
  stance?: Stance;
  velocity?: Vec3;
}

/** Where half a second of one input leads. */
function predict(world: Terrain | Entity, position: Vec3, input: Partial<TickInput>, start: Start = {}) {
  const sideView = world instanceof Terrain;
  const character = create(wire.CharacterSettingsSchema, { ...sizes, plane: sideView ? wall : undefined });
  const colliders = sideView
    ? collidersNear([], world, position, 6)
    : collidersNear([world], new Terrain(), position, 6);
  const base = {
    tick: 9,
    body: { ...still, position, stance: "grounded" as Stance, ...start },
    deck: undefined,
    colliders,
  };
  const inputs = [{ tick: 9, wish: zero, climb: 0, jump: false, ...input }];
  return predictCharacter(base, inputs, { character, gravity: -10, tickRate: 60 }, 39);
}

const east = { wish: vec(1) };

test("the prediction goes up a slope of tiles, and down it without leaving the ground", () => {
  const hill = terrainFromRows("   /#", "  /##", "#####");
  const top = predict(hill, vec(1.5, 0), east);
  assertNear(top.position.x, 3.5, 1e-3);
  assertNear(top.position.y, 1.5 + roundFoot(1), 0.005);
  const foot = predict(hill, top.position, { wish: vec(-1) });
  assert.equal(foot.stance, "grounded");
  assertNear(foot.position.y, 0, 0.005);
});

/** Where half a second's run to the east leads, among boxes that stand on the ground with their west side at `x`. */
function run(boxes: { x: number; width: number; height: number }[], walkSpeed: number, tickRate: number) {
  const colliders = [{ x: -9, width: 99, height: 0 }, ...boxes].map(({ x, width, height }) => ({
    ...still,
    type: "box",
    size: vec(width, height + 1, 8),
    position: vec(x + width / 2, (height - 1) / 2),
  }));
  const base = {
    tick: 0,
    body: { ...still, position: zero, stance: "grounded" as Stance },
    deck: undefined,
    colliders,
  };
  const character = create(wire.CharacterSettingsSchema, { ...sizes, stepHeight: 0.4, walkSpeed });
  const inputs = [{ tick: 0, climb: 0, jump: false, ...east }];
  return predictCharacter(base, inputs, { character, gravity: -10, tickRate }, tickRate / 2).position;
}

test("the prediction runs up stairs, and into a fence, at any speed and tick rate", () => {
  const flights = [
    [0.2, 0.2],
    [0.25, 0.3],
    [0.35, 0.38],
    [0.12, 0.2],
  ] as const;
  for (const tickRate of [10, 30, 60]) {
    for (const speed of [8, 15, 25]) {
      for (const [tread, rise] of flights) {
        const stairs = Array.from({ length: 8 }, (_, i) => ({ x: 1 + tread * i, width: 30, height: rise * (i + 1) }));
        const top = run(stairs, speed, tickRate);
        assertNear(top.x, speed / 2, 0.01, `${tread} by ${rise} at ${speed} m/s and ${tickRate} Hz`);
        assertNear(top.y, 8 * rise, 0.01);
      }
      assertNear(run([{ x: 2, width: 0.05, height: 0.6 }], speed, tickRate).x, 1.7, 0.01, "a fence");
    }
  }
});

test("the prediction stops at a wall, falls from an edge, and bumps its head", () => {
  assertNear(predict(terrainFromRows("  #", "  #", "###"), vec(0.5, 0), east).position.x, 1.7, 0.005);
  const fallen = predict(terrainFromRows("#"), vec(0.9, 0), east);
  assert.equal(fallen.stance, "airborne");
  assert.ok(fallen.position.y < -0.8);
  assert.ok(predict(terrainFromRows("#", " ", " ", "#"), vec(0.5, 0), { jump: true }).position.y <= 0.2);
});

test("a jump along a wall of tiles is not caught by their corners", () => {
  const { position } = predict(terrainFromRows(" #", " #", " #", " #", "##"), vec(0.7, 0), { ...east, jump: true });
  assertNear(position.x, 0.7, 0.005);
  assertNear(position.y, 6 * 0.5 - 5 * 0.25, 0.005);
});

test("a ledge lets a jump through, holds what comes down, and is left by down and jump", () => {
  const shelf = terrainFromRows("-", "#");
  assertNear(predict(shelf, vec(0.5, 0), { jump: true }).position.y, 6 * 0.5 - 5 * 0.25, 1e-6);
  const landed = predict(shelf, vec(0.5, 1.5), {}, { stance: "airborne" });
  assert.equal(landed.stance, "grounded");
  assertNear(landed.position.y, 1, 0.005);
  assertNear(predict(shelf, vec(0.5, 1), { down: true }).position.y, 1, 0.005);
  assertNear(predict(shelf, vec(0.5, 1), { down: true, jump: true }).position.y, 0, 0.005);
  assertNear(
    predict(terrainFromRows("--", "##"), vec(0.95, 1), { down: true, jump: true }).position.y,
    0,
    0.005,
    "by a seam",
  );
});

test("in a side-scroller up takes hold of a ladder, and the climb ends on its top", () => {
  const ladder = terrainFromRows("H", "H", "#");
  const climbing = predict(ladder, vec(0.5, 0), { climb: 1 });
  assert.equal(climbing.stance, "climbing");
  assertNear(climbing.position.y, 1, 1e-6);
  assertNear(predict(ladder, vec(0.5, 1.5), { climb: 1 }, { stance: "climbing" }).position.y, 2, 0.005);
  assertNear(predict(ladder, vec(0.5, 2), { climb: -1 }).position.y, 1, 0.005);
});

test("the prediction follows a floor of many triangles up to a wall in the same mesh", () => {
  // A strip that rises by 1 in 2 for 3 m, and is upright from there.
  const profile = [...Array.from({ length: 31 }, (_, step) => [step / 10, step / 20]), [3, 6]];
  const vertices = profile.flatMap((point) => [...point, -2, ...point, 2]);
  const triangles = profile.slice(1).flatMap((_, step) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * step + corner));
  const { position } = predict(entityOf({ type: "mesh", vertices, triangles }), vec(1, 0.535), east);
  assertNear(position.x, 2.7, 0.005);
  assertNear(position.y, 1.35 + roundFoot(0.5), 0.05);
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

test("a track repeats from its start time, and its jumps are laps and not speed", () => {
  const track = { times: [0, 2, 2, 4], positions: [0, 0, 0, 4, 0, 0, 10, 0, 0, 10, 6, 0], start: 1 };
  const motion = new Motion(create(wire.MotionSchema, { since: 100n, track }), undefined);
  const after = (seconds: number) => motion.at(100 + seconds * 10, 10);
  assert.deepEqual(
    [0.5, 2, 4.5].map((seconds) => after(seconds).position),
    [vec(3), vec(10, 3), vec(3)],
  );
  assert.deepEqual(
    [0.5, 2, 4.5].map((seconds) => after(seconds).lap),
    [0, 1, 2],
  );
  assertNear(after(0.5).velocity.x, 2, 1e-9);
  for (let tick = 0; tick < 80; tick++) assert.ok(Math.abs(after(tick / 10).velocity.x) < 2.001);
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
  assert.ok((bush.boundingBox?.max.z ?? 0) < -sizes.radius);
});
