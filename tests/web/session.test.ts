import assert from "node:assert/strict";
import { test } from "node:test";
import { math, wire } from "../../client_sample/web/library/index.ts";
import { assertNear } from "./support/checks.ts";
import { box, FakeServer, joined, tickRate } from "./support/fake_server.ts";

const kinds = (server: FakeServer) => server.inputs.map(({ body }) => body.case);

test("a camera at 240 frames a second stays within its limit, and its last value arrives", () => {
  const server = joined();
  let yaw = 0;
  server.run(3, () => server.client.look(math.attitude((yaw += 0.001))));
  server.run(0.2);

  const ticks = server.inputs.map(({ tick }) => tick);
  ticks.forEach((from, first) => {
    ticks.slice(first).forEach((to, more) => assert.ok(more + 1 <= 5 + (10 * (to - from)) / tickRate + 1e-6));
  });
  assert.ok(ticks.length >= 34, `only ${ticks.length} were sent`);
  const last = server.inputs.at(-1)?.body;
  assert.equal(last?.case, "camera");
  assertNear(math.yawOf(math.quatOf(last.value.rotation)), yaw, 1e-6);
});

test("a steer that does not change is sent once, and again after a dismount", () => {
  const server = joined();
  const hold = () => server.client.steer(0, 1);
  server.run(1, hold);
  server.client.dismount();
  server.run(1, hold);
  assert.deepEqual(kinds(server), ["steer", "dismount", "steer"]);
});

test("inputs keep their order, and arrive in time for their ticks at 200 ms", () => {
  const server = joined(0.2);
  server.client.ride(7);
  server.client.steer(0, 1);
  server.run(0.5);
  server.client.jump();
  server.run(0.5);
  assert.deepEqual(kinds(server), ["ride", "steer", "jump"]);
  for (const { tick, arrivedAt } of server.inputs) assertNear(tick - arrivedAt, 2, 2, "the lead");
});

test("requests are stamped with the present tick, which their limits are charged at", () => {
  const server = joined(0.1);
  server.client.jump();
  for (let id = 0; id < 10; id++) {
    server.client.queryTiles({ id });
    server.run(0.125);
  }
  assert.equal(server.requests.length, 10);
  for (const { tick, arrivedAt } of server.requests) assertNear(tick - arrivedAt, 2, 2, "the lead");
});

test("a number that is not finite is an error for the caller, and is not sent", () => {
  const server = joined();
  assert.throws(() => server.client.steer(NaN, 0), RangeError);
  assert.throws(() => server.client.look(math.quat(1e39)), RangeError);
  server.run(0.5);
  assert.deepEqual(server.inputs, []);
});

test("after an outage it resumes, and repeats only what was lost or is held", () => {
  const server = joined(0.05);
  const { client } = server;
  client.steer(1, 0);
  client.queryTiles({ id: 1 });
  server.sendMessage({ case: "refusal", value: {} });
  server.sendMessage({ case: "tileAnswer", value: {} });
  server.run(0.5);

  server.reachable = false;
  client.jump();
  client.queryTiles({ id: 2 });
  server.run(4);
  assert.equal(client.status, "resuming");
  server.reachable = true;
  server.run(6);

  assert.equal(client.status, "playing");
  assert.equal(client.stats.resumes, 1);
  assert.deepEqual(
    server.joins.map((join) => [join.resume, join.noticesReceived]),
    [
      ["", undefined],
      ["secret", 2n],
    ],
  );
  assert.deepEqual(kinds(server).sort(), ["jump", "steer", "steer"]);
  assert.deepEqual(
    server.requests.map(({ body }) => body.case === "tileQuery" && body.value.id),
    [1, 2],
  );
});

test("a resume loses no request, however many were on their way", () => {
  const server = joined(0.05);
  const ids = Array.from({ length: 600 }, (_, id) => id);
  server.reachable = false;
  for (const id of ids) server.client.queryTiles({ id });
  server.run(4);
  server.reachable = true;
  server.run(6);
  assert.deepEqual(
    server.requests.map(({ body }) => body.case === "tileQuery" && body.value.id),
    ids,
  );
});

test("notices that a resume could not bring are counted", () => {
  const server = joined();
  assert.ok(server.client.welcome);
  server.sendMessage({ case: "welcome", value: { ...server.client.welcome, noticesLost: 7n } });
  server.run(0.1);
  assert.equal(server.client.stats.noticesLost, 7);
});

test("a ticket lets a new client take over", () => {
  const first = joined();
  first.sendMessage({ case: "refusal", value: {} });
  first.run(0.1);
  const second = new FakeServer(0, { resume: first.client.ticket });
  second.run(0.1);
  assert.deepEqual([second.joins[0]?.resume, second.joins[0]?.noticesReceived], ["secret", 1n]);
});

test("it gives up after a minute, and says why", async () => {
  const server = joined();
  server.reachable = false;
  server.disconnect();
  server.run(59);
  assert.equal(server.client.status, "resuming");
  server.run(7);
  assert.equal(server.client.status, "ended");
  assert.match((await server.client.ended).detail, /did not come back/);
  assert.equal(server.client.ticket, undefined);
});

test("it resumes after TOO_SLOW, but not after REPLACED", async () => {
  const server = joined();
  server.sendPacket({ goodbye: { reason: wire.Goodbye_Reason.TOO_SLOW, detail: "" } });
  server.run(2);
  assert.equal(server.client.stats.resumes, 1);
  const goodbye = { reason: wire.Goodbye_Reason.REPLACED, detail: "someone else" };
  server.sendPacket({ goodbye });
  server.run(2);
  assert.deepEqual(await server.client.ended, goodbye);
  assert.equal(server.joins.length, 2);
});

test("a packet with corrupt states is reported as missing", () => {
  const server = joined();
  assert.ok(server.headers.every(({ missing }) => missing === 0));
  server.sendPacket({ snapshot: { states: Uint8Array.of(0, 0, 0) } });
  server.run(0.1);
  assert.equal(server.client.stats.corruptPackets, 1);
  assert.deepEqual(server.headers.map(({ missing }) => missing).filter(Boolean), [0b01, 0b10]);
});

test("a second welcome clears the world, and the held steer stays valid on the server", () => {
  const server = joined();
  server.sendMessage({ case: "scenery", value: { entities: [box(5)] } });
  server.client.steer(0, 1);
  server.run(0.2);
  assert.ok(server.client.scene().has(5));
  server.sendWelcome(9);
  server.run(0.2);
  assert.equal(server.client.scene().size, 0);
  assert.equal(server.client.welcome?.entity, 9);
  assert.deepEqual(kinds(server), ["steer"]);
});
