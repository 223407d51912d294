// The library against a real server, with a JSON client's snapshots as the answers.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Client, connect, math, wire } from "../../client_sample/web/library/index.ts";
import { dialWebSocket } from "../../client_sample/web/library/socket.ts";
import { fromBinary } from "../../client_sample/web/tools/test_kit.ts";
import { assertNear, root, until } from "./support/checks.ts";
import { serve, jsonClient } from "./support/real_server.ts";

const harbour = readFileSync(`${root}/server/worlds/harbour.toml`, "utf8");

const follower = (name: string, rule: string) => `[[entity]]\nname = "${name}"\nkind = "mob"\n${rule}\n`;
const everyRule = `
[[path]]
name = "signpost"
plane = "west"
points = [{ position = [0, 0], out = [40, 0] }, { position = [80, -60], in = [0, 30] }, { position = [0, -60] }]
[[path]]
name = "upright"
points = [{ position = [0, 9, 0] }, { position = [2, 9, 0] }, { position = [2, 12, 0] }, { position = [2, 10, 0] }]
${follower("a", 'follow = { path = "signpost", speed = 300, h_offset = 9, v_offset = -4 }')}
${follower("b", 'follow = { path = "signpost", speed = -310, wait = 0.2, cubic = false }')}
${follower("c", 'follow = { path = "signpost", speed = -290, ping_pong = true, wait = 0.1, rotates = false, v_offset = 5 }')}
${follower("d", 'follow = { path = "upright", speed = 7.3, ping_pong = true, h_offset = 1, v_offset = 2 }')}
${follower("e", 'follow = { path = "upright", speed = 5.1, loop = false }\nspin = [1, 2, 3]')}
${follower("f", "velocity = [1, 0.5, 0]\nspin = [0.5, 0, 2]\nrotation = [0, 0.6, 0, 0.8]")}
`;

test("every entity is where the server says, on rules, decks and in flight", async (t) => {
  const server = await serve(t, { world: harbour + everyRule });
  const truth = await jsonClient(t, server.play, { name: "witness" });
  const replicated = new Map<number, Map<number, math.Pose>>();
  const dial = dialWebSocket(server.play);
  const client: Client = new Client(
    (events) =>
      dial({
        ...events,
        received(packet) {
          events.received(packet);
          const { tick, snapshot } = fromBinary(wire.ServerPacketSchema, packet);
          const poses = [...client.scene().keys()].flatMap((id) => client.latest(id) ?? []);
          if (snapshot) replicated.set(Number(tick), new Map(poses.map((entity) => [entity.id, entity])));
        },
      }),
    { name: "ada" },
    () => performance.now() / 1000,
  );
  t.after(() => client.leave());
  client.ride();
  client.steer(0, 1);
  client.look(math.attitude(2, -0.3));
  await truth.waitFor("ada", "is in the air", ({ position }) => position[1] > 12);

  const compared = new Set<string>();
  for (const { tick, entities } of truth.snapshots) {
    for (const { id, name, position, rotation } of entities) {
      // The two clients' snapshots may fall on different ticks; the test fails below if they always do.
      const pose = replicated.get(tick)?.get(id);
      if (!pose) continue;
      assertNear(math.distance(pose.position, math.vecOf(position)), 0, 0.02, `${name}'s distance at tick ${tick}`);
      assertNear(
        math.length(math.turnBetween(pose.rotation, math.quatOf(rotation))),
        0,
        0.01,
        `${name}'s angle at tick ${tick}`,
      );
      compared.add(name);
    }
  }
  for (const name of ["ada", "ferry", "bow", "pallet", "gull", "a", "f"]) assert.ok(compared.has(name), name);
  assert.equal(client.stats.corruptPackets, 0);
});

test("a name that is taken is an error with the server's reason", async (t) => {
  const server = await serve(t);
  await assert.rejects(connect(server.play, { name: "ferry" }), (error: Error) => {
    assert.deepEqual((error.cause as { reason: number }).reason, wire.Goodbye_Reason.NAME_TAKEN);
    return true;
  });
});

test("a server that has stopped is an error", async (t) => {
  const server = await serve(t);
  await server.stop();
  await assert.rejects(connect(server.play), /could not be reached/);
});

test("a player walks on through a reload of the world", async (t) => {
  const ground = (name: string) =>
    `[[entity]]\nname = "${name}"\nshape = { type = "box", size = [4000, 1, 4000] }\nposition = [0, -0.5, 0]\n`;
  const server = await serve(t, { world: ground("before"), options: ["--watch"] });
  const client = await connect(server.play);
  t.after(() => client.leave());
  const names = () => [...client.scene().values()].filter(({ kind }) => kind === "solid").map(({ name }) => name);
  client.steer(1, 0);
  await until("the first world is in view", () => names().includes("before"));

  writeFileSync(server.worldFile, ground("afterwards"));
  await until("the second world is in view", () => names().includes("afterwards"));
  assert.deepEqual(names(), ["afterwards"]);
  const { position } = await until("the character is back", () => client.latest());
  await until("it walks on", () => (client.latest()?.position.x ?? 0) > position.x + 2);
  assert.deepEqual([client.stats.resumes, client.stats.corruptPackets], [0, 0]);
});

test("the scenery that one client exports spares the next one the download", async (t) => {
  const pillar = (index: number) => `[[entity]]\nname = "pillar ${index}"\nposition = [${index / 10}, 0, 9]\n`;
  const server = await serve(t, { world: Array.from({ length: 500 }, (_, index) => pillar(index)).join("") });
  const visit = async (scenery?: Uint8Array) => {
    const client = await connect(server.play, { scenery });
    await until("the scenery is complete", () => client.sceneryComplete);
    await client.leave();
    const pillars = [...client.scene().values()].filter(({ kind }) => kind === "solid");
    return { pillars, bytes: client.stats.bytesReceived, scenery: client.exportScenery() };
  };
  const first = await visit();
  const [second, damaged] = [await visit(first.scenery), await visit(first.scenery.subarray(9))];
  assert.equal(first.pillars.length, 500);
  assert.deepEqual([second.pillars, damaged.pillars], [first.pillars, first.pillars]);
  assert.ok(second.bytes < first.bytes / 3, `${second.bytes} bytes, after ${first.bytes}`);
});
