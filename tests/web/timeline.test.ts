import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear } from "./support/checks.ts";
import { box, character, FakeServer, packStates, tickRate, updatesPerSecond } from "./support/fake_server.ts";

const stepAt = (speed: number) => speed / updatesPerSecond;

/** The drawn x of an entity on each frame. */
function drawnPositions(server: FakeServer, id: number, seconds: number): number[] {
  const xs: number[] = [];
  server.run(seconds, () => xs.push(server.client.scene().get(id)?.position.x ?? NaN));
  return xs;
}

const stepsOf = (xs: number[]) => xs.slice(1).map((x, index) => x - (xs[index] ?? NaN));

/** The player walks along x as told, but a wall's face at x = 6 stops it. */
function corridor(roundTrip: number): FakeServer {
  const server = new FakeServer(roundTrip);
  server.run(0.5);
  server.sendMessage({
    case: "scenery",
    value: { entities: [character(1), box(2, [7, 0, 0], [2, 10, 10]), box(3, [0, -0.5, 0], [99, 1, 99])] },
  });
  let x = 0;
  server.onTick = (tick) => {
    const steer = server.inputs.findLast((input) => input.tick < tick && input.body.case === "steer")?.body;
    const before = x;
    x = Math.min(x + (steer?.case === "steer" ? (steer.value.x * 5) / tickRate : 0), 5.7);
    const own = { stance: 1, steering: steer !== undefined, position: [x, 0, 0] };
    return { states: packStates({ id: 1, x, speed: (x - before) * tickRate }), own };
  };
  drawnPositions(server, 1, 2);
  return server;
}

for (const roundTrip of [0, 0.1, 0.25]) {
  test(`at ${roundTrip * 1000} ms a key shows within a tick, and letting go does not slide back`, () => {
    const server = corridor(roundTrip);
    server.client.steer(1, 0);
    const walking = drawnPositions(server, 1, 0.6);
    server.client.steer(0, 0);
    const stopping = drawnPositions(server, 1, 1);

    assert.ok((walking[6] ?? 0) > 0);
    for (const step of stepsOf(walking.slice(8))) assertNear(step, stepAt(5), stepAt(0.5), "a frame's step");
    assert.ok(Math.min(...stepsOf(stopping)) > -0.001);
    assertNear(stopping[8], server.client.latest()?.position.x ?? NaN, 0.01, "where it stopped");
  });

  test(`at ${roundTrip * 1000} ms the player is never drawn inside a wall`, () => {
    const server = corridor(roundTrip);
    server.client.steer(1, 0);
    assertNear(Math.max(...drawnPositions(server, 1, 3)), 5.7, 0.01, "the farthest point");
  });
}

test("a jump starts at once, and follows its parabola", () => {
  const server = corridor(0.25);
  server.client.jump();
  drawnPositions(server, 1, 0.2);
  const me = server.client.scene().get(1);
  assert.equal(me?.stance, "airborne");
  // It counts from the start of the tick in which the key was pressed.
  assertNear(me.position.y, 5 * 0.21 - 5 * 0.21 ** 2, 0.04);
});

test("another player moves evenly between snapshots, but a teleport is one jump", () => {
  const server = new FakeServer(0.1);
  server.run(0.5);
  server.sendMessage({ case: "scenery", value: { entities: [character(3)] } });
  let teleports = 0;
  server.onTick = (tick) => ({
    states: packStates({ id: 3, x: (4 * tick) / tickRate + 50 * teleports, speed: 4, teleports }),
  });
  drawnPositions(server, 3, 3);
  for (const step of stepsOf(drawnPositions(server, 3, 1))) assertNear(step, stepAt(4), stepAt(0.3));
  teleports++;
  assert.equal(stepsOf(drawnPositions(server, 3, 1)).filter((step) => step > 1).length, 1);
});

test("riders keep their places on a deck that moves at 100 m/s and turns", () => {
  const server = new FakeServer(0.1);
  server.run(0.5);
  const deck = { ...box(2), kind: "platform", motion: { velocity: [100, 0, 0], spin: [0, 2, 0] } };
  server.sendMessage({ case: "scenery", value: { entities: [character(1), deck, character(3)] } });
  server.onTick = () => ({ states: packStates({ id: 1, x: 2, carrier: 2 }, { id: 3, x: -1, carrier: 2 }) });
  server.run(1);
  server.run(1, () => {
    const scene = server.client.scene();
    const { position, rotation } = scene.get(2) ?? assert.fail("the deck is not drawn");
    const yaw = 2 * Math.atan2(rotation.y, rotation.w);
    for (const [id, offset] of [
      [1, 2],
      [3, -1],
    ] as const) {
      assertNear(scene.get(id)?.position.x, position.x + offset * Math.cos(yaw), 1e-3);
      assertNear(scene.get(id)?.position.z, position.z - offset * Math.sin(yaw), 1e-3);
    }
  });
});
