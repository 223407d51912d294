// What the library adds to the core: listeners, plain values, scenes that keep, and the core's lifetime.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { CoreInstance } from "../../client_sample/web/library/core/instance.ts";
import { Client, connect, wire, type Message } from "../../client_sample/web/library/index.ts";
import { assertNear } from "./support/checks.ts";
import { asReceived, box, character, FakeServer, joined, packStates } from "./support/fake_server.ts";

const answer = (id: number) => ({ case: "tileAnswer" as const, value: { id } });
const labelOf = (message: Message) => (message.case === "tileAnswer" ? message.value.id : message.case);
const noSocket = () => ({ send: () => undefined, close: () => undefined });

function hear(client: Client) {
  const heard: ReturnType<typeof labelOf>[] = [];
  const stop = client.listen((message) => heard.push(labelOf(message)));
  return { heard, stop };
}

test("the first listeners get what came before them, and later ones do not", async () => {
  const server = joined();
  server.sendMessage(answer(1));
  server.run(5);
  const first = [hear(server.client), hear(server.client)];
  await setImmediate();
  for (const { heard, stop } of first) {
    assert.deepEqual(heard, ["welcome", 1]);
    stop();
  }
  server.sendMessage(answer(2));
  server.run(0.1);
  const { heard } = hear(server.client);
  server.sendMessage(answer(3));
  server.run(0.1);
  assert.deepEqual(heard, [3]);
});

test("a client that nobody listens to keeps only its first messages of each kind", () => {
  const server = joined();
  for (let id = 0; id < 6000; id++) {
    server.sendMessage(answer(id));
    if (id % 20 === 0) server.run(0.01);
  }
  server.sendMessage({ case: "refusal", value: {} });
  server.run(0.1);
  const { heard } = hear(server.client);
  server.client.update();
  assertNear(heard.length, 4000, 100);
  assert.deepEqual([...heard.slice(0, 3), heard.at(-1)], ["welcome", 0, 1, "refusal"]);
});

test("a listener may throw and may call the client, and all still hear everything in order", () => {
  const server = joined();
  const { client } = server;
  for (const id of [1, 2]) server.sendMessage(answer(id));
  server.run(0.1);
  client.listen((message) => {
    if (labelOf(message) !== 1) return;
    server.sendMessage(answer(3));
    server.sendPacket({ goodbye: { reason: wire.Goodbye_Reason.REMOVED } });
    server.run(0.1, () => client.scene());
    void client.leave();
    throw new Error("a game's mistake");
  });
  const { heard } = hear(client);
  assert.throws(() => client.update(), /a game's mistake/);
  assert.deepEqual(heard, ["welcome", 1, 2, 3]);
  assert.equal(client.status, "ended");
});

test("every script value is plain JSON, and null if it is absent", () => {
  const data = {
    kind: { case: "listValue" as const, value: { values: [{ kind: { case: "numberValue" as const, value: 7 } }, {}] } },
  };
  const scenery = asReceived({
    case: "scenery",
    value: { entities: [{ data }, {}], tileLayers: [{ tiles: [{ data }] }] },
  });
  const crossing = asReceived({ case: "event", value: { body: { case: "tileLeft", value: { data } } } });
  assert.ok(scenery.case === "scenery" && crossing.case === "event" && crossing.value.body.case === "tileLeft");
  const { entities, tileLayers } = scenery.value;
  // This compiles only while the type says JSON too.
  const expected: typeof crossing.value.body.value.data = [7, null];
  assert.deepEqual(
    [entities[0]?.data, tileLayers[0]?.tiles[0]?.data, crossing.value.body.value.data, entities[1]?.data],
    [expected, expected, expected, null],
  );
});

test("a scene shares what has not changed with the one before, which stays as it was", () => {
  const server = joined();
  server.sendMessage({ case: "scenery", value: { entities: [box(2), character(3), box(4), box(5), character(6)] } });
  let speed = 0;
  server.onTick = (tick) => ({ states: packStates({ id: 3, x: tick / 60, speed: 1 }, { id: 6, x: 0, speed }) });
  server.run(1);
  const before = server.client.scene();
  const copy = structuredClone(before);

  speed = 2;
  server.sendMessage({ case: "scenery", value: { entities: [{ ...box(4), name: "renamed" }], left: [5] } });
  server.run(1, () => server.client.scene());
  const after = server.client.scene();
  assert.deepEqual(before, copy);
  assert.equal(after.get(2), before.get(2));
  assertNear(after.get(3)?.position.x, (before.get(3)?.position.x ?? NaN) + 1, 0.1);
  assert.deepEqual([after.get(4)?.name, after.has(5), after.get(6)?.velocity.x], ["renamed", false, 2]);

  server.sendMessage({ case: "scenery", value: { entered: [5] } });
  server.run(0.1);
  assert.equal(server.client.scene().get(5)?.description, before.get(5)?.description);
});

test("a scene is of the moment of the call, and not of the last update", () => {
  const server = joined();
  server.sendMessage({ case: "scenery", value: { entities: [{ ...box(2), motion: { velocity: [240, 0, 0] } }] } });
  server.run(2);
  const drawnX = () => server.client.scene().get(2)?.position.x ?? NaN;
  const before = drawnX();
  server.run(1 / 240, () => assertNear(drawnX() - before, 1, 0.1));
});

test("a client that has ended has closed its socket, and still answers", async () => {
  const server = joined();
  const { client } = server;
  server.sendMessage({
    case: "scenery",
    value: { entities: [character(1), box(2)], publicState: { a: 1 }, complete: true },
  });
  server.onTick = () => ({ states: packStates({ id: 1, x: 3 }) });
  server.run(1);
  const answers = () => [
    client.scene(),
    client.latest(),
    client.latest(9),
    client.welcome,
    client.publicState,
    client.sceneryComplete,
    client.exportScenery(),
  ];
  const before = answers();
  server.sendPacket({ goodbye: { reason: wire.Goodbye_Reason.SHUTTING_DOWN } });
  server.run(1, () => client.steer(1, 0));
  assert.equal((await client.leave()).reason, wire.Goodbye_Reason.SHUTTING_DOWN);
  assert.deepEqual(answers(), before);
  assert.equal(client.scene().get(1), client.scene().get(1));
  assert.deepEqual([client.latest()?.position.x, client.sceneryComplete, server.openSockets], [3, true, 0]);
  assert.ok(client.stats.snapshots > 30);
});

test("more clients than the core can hold come and go, and its memory does not grow", () => {
  const cycle = (count: number) => {
    for (let left = count; left > 0; left--) void new Client(noSocket, { name: "x".repeat(999) }, () => 0).leave();
    return CoreInstance.shared.view.byteLength;
  };
  assert.equal(cycle(100), cycle(17_000));
});

test("clients share the module, and go on when one of them makes its memory grow", () => {
  const [small, large] = [joined(), joined()];
  small.sendMessage({ case: "scenery", value: { entities: [box(2, [5, 0, 0])] } });
  small.run(0.1);
  const { byteLength } = CoreInstance.shared.view;
  let id = 1;
  while (CoreInstance.shared.view.byteLength === byteLength) {
    large.sendMessage({ case: "scenery", value: { entities: Array.from({ length: 20 }, () => box(++id)) } });
    large.run(0.01);
  }
  small.run(0.1);
  assert.equal(large.client.scene().size, id - 1);
  assert.deepEqual(
    [...small.client.scene().values()].map(({ position }) => position.x),
    [5],
  );
});

test("a bad argument is an error that names it, and the client goes on", async () => {
  const server = joined();
  const { client } = server;
  assert.throws(() => client.ride(-1), /an id must be/);
  assert.throws(() => client.latest(1.5), /an id must be/);
  assert.throws(() => client.sendTo(0, "a\0b"), /U\+0000/);
  assert.throws(() => client.sendTo(0, "score", { points: NaN }), /JSON has no number NaN/);
  const nested = (depth: number) => JSON.parse("[".repeat(depth) + "]".repeat(depth)) as [];
  assert.throws(() => client.sendTo(0, "deep", nested(17)), /nested more than 16 deep/);
  assert.throws(() => client.sendTo(0, "essay", "x".repeat(20_000)), /longer than 16 KiB/);
  assert.throws(() => client.queryTiles({ shape: { points: [1] } }), /pairs/);
  assert.throws(() => new FakeServer(0, { link: { loss: 2 } }), /link\.loss/);
  await assert.rejects(connect("not an address"), /URL/);
  client.sendTo(0, "fine", nested(16));
  server.run(0.1);
  assert.deepEqual(
    server.requests.map(({ body }) => body.case === "sendTo" && body.value.type),
    ["fine"],
  );
});

test("null is the same as leaving a value out", () => {
  const nothing = null as unknown as undefined;
  const options = { name: nothing, room: nothing, create: nothing, token: nothing, scenery: nothing, link: nothing };
  const [server, plain] = [new FakeServer(0, options), new FakeServer(0)];
  server.client.steer(1, 0, nothing);
  server.client.look({ x: 0, y: 1, z: 0, w: 0 }, nothing);
  plain.client.steer(1, 0);
  plain.client.look({ x: 0, y: 1, z: 0, w: 0 });
  for (const each of [server, plain]) each.run(1);
  assert.equal(server.inputs.length, 2);
  assert.deepEqual([server.joins, server.inputs], [plain.joins, plain.inputs]);
});

test("a text that was cut in the middle of an emoji is sent", () => {
  const server = joined();
  server.client.sendTo(0, "chat", "a🚁".slice(0, 2));
  server.run(0.1);
  const body = server.requests[0]?.body;
  assert.deepEqual(body?.case === "sendTo" && body.value.arg?.kind, { case: "stringValue", value: "a\uFFFD" });
});

test("a leave reaches the server though the game has stalled just before it", () => {
  const server = joined();
  server.stall(3);
  void server.client.leave();
  server.run(0.1);
  assert.equal(server.requests.at(-1)?.body.case, "leave");
});

test("a packet that the core refuses for its size ends the connection, and throws nothing", async () => {
  let receive = (packet: Uint8Array) => assert.fail(`${packet.length} bytes came before the dial`) as unknown;
  const client = new Client(
    (events) => {
      receive = (packet) => events.received(packet);
      return noSocket();
    },
    {},
    () => 0,
  );
  receive(new Uint8Array(17 << 20));
  assert.match((await client.ended).detail, /16 MiB/);
});

test("the link's conditions add to the round trip", () => {
  const server = new FakeServer(0, { link: { delay: 0.2 } });
  server.run(5);
  assertNear(server.client.stats.roundTrip, 0.42, 0.04);
});
