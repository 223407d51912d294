// The library against a real server whose world has scripts.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { connect, math, type wire } from "../../client_sample/web/library/index.ts";
import { until } from "./support/checks.ts";
import { serve } from "./support/real_server.ts";
import { scriptedWorld } from "./support/scripted_world.ts";

async function enter(t: TestContext, settings: Parameters<typeof serve>[1]) {
  const client = await connect((await serve(t, settings)).play, { name: "ada" });
  t.after(() => client.leave());
  const refusals: string[] = [];
  client.listen((message) => message.case === "refusal" && refusals.push(message.value.detail));
  const reads = (key: string, text: string) => until(`${key} is ${text}`, () => client.publicState.get(key) === text);
  return { client, refusals, reads };
}

test("actions arrive in order, and a flood of them is thinned to the limits", async (t) => {
  const limits = "[limits]\ninteract = { rate = 2, burst = 2 }\nuse = { rate = 0.01, burst = 2 }\n";
  const { client, refusals, reads } = await enter(t, { ...scriptedWorld, world: scriptedWorld.world + limits });
  client.grab();
  for (let times = 0; times < 50; times++) {
    client.interact();
    client.use(true);
    client.use(true);
    client.use(false);
  }
  client.release();
  await reads("torch", "grab;down;up;down;up;drop;");
  await reads("bell", "rung;rung;rung;");

  client.ride();
  await until("ada is seated", () => client.latest()?.seat === 0);
  client.steer(1, 0, undefined, -0.5);
  await reads("cart", "1 0;extra -0.5;");
  assert.deepEqual(refusals, []);
});

test("replaced paths, edited tiles and public state are followed", async (t) => {
  const world = `script = "rules.js"
    plane = [{ name = "map" }]
    path = [{ name = "route", points = [{ position = [9, 3, 0] }, { position = [19, 3, 0] }] }]
    tile_layer = [{ name = "floor", plane = "map", rows = ["#"], legend = { "#" = { name = "stone" } } }]
    entity = [
      { name = "ground", shape = { type = "box", size = [100, 1, 100] }, position = [0, -0.5, 0] },
      { name = "follower", kind = "mob", follow = { path = "route", progress = 4 } },
    ]`;
  const rules = `
    Object.assign(helipad.publicState, { old: "here", kept: [1] });
    $.onReceive(() => {
      helipad.path("route").replace([new Vector3(0, 3, 0), new Vector3(0, 3, 20)]);
      helipad.tiles("floor").set(0, 0, null);
      helipad.tiles("floor").set(40, 0, "stone");
      Object.assign(helipad.publicState, { old: null, score: { ada: 7 } });
    }, { player: true });`;
  const { client, reads } = await enter(t, { world, scripts: { "rules.js": rules } });
  const followerIsAt = (position: math.Vec3) =>
    until("the follower is in place", () =>
      [...client.scene().values()].some(
        (one) => one.name === "follower" && math.distance(one.position, position) < 0.01,
      ),
    );
  const tileAt = (x: number) => client.terrain.layers.get("floor")?.at(x, 0)?.name;
  await reads("old", "here");
  await followerIsAt(math.vec(13, 3, 0));
  await until("the first tile is there", () => tileAt(0));

  client.sendTo(0, "change");
  await followerIsAt(math.vec(0, 3, -4));
  await until("the tile has moved", () => tileAt(40) === "stone" && !tileAt(0));
  await until("the score has come", () => client.publicState.has("score"));
  assert.deepEqual(Object.fromEntries(client.publicState), { kept: [1], score: { ada: 7 } });
});

test("what onJoin sends reaches a listener that is added after connect, as plain JSON", async (t) => {
  const rules = `
    helipad.onJoin((player) => player.send("hello", { list: [1, "two", null, { deep: true }] }));
    $.onReceive((type, arg, player) => player.send(type, arg), { player: true });`;
  const server = await serve(t, { world: 'script = "rules.js"', scripts: { "rules.js": rules } });
  for (const wait of [undefined, 0, 200]) {
    const client = await connect(server.play);
    t.after(() => client.leave());
    if (wait !== undefined) await setTimeout(wait);
    const heard: unknown[] = [];
    client.listen((message) => {
      const event = message.case === "event" ? message.value.body : undefined;
      if (event?.case === "scriptMessage") heard.push([event.value.type, event.value.arg]);
    });
    client.sendTo(0, "echo", "ünï ✓");
    await until("the echo has come", () => heard.length >= 2);
    assert.deepEqual(heard, [
      ["hello", { list: [1, "two", null, { deep: true }] }],
      ["echo", "ünï ✓"],
    ]);
    await until("the scenery is complete", () => client.sceneryComplete);
  }
});

test("each shape of a tile query finds its cells", async (t) => {
  const world = `plane = [{ name = "map" }]
    [[tile_layer]]
    name = "floor"
    plane = "map"
    tile_size = [16, 16]
    rows = ["####", "####", "####"]
    legend = { "#" = { name = "stone", data = { hard = 3 } } }`;
  const { client, refusals } = await enter(t, { world });
  const answers = new Map<number, wire.Cell[]>();
  client.listen((message) => message.case === "tileAnswer" && answers.set(message.value.id, message.value.cells));
  const bar = { type: "rectangle", size: [30, 2] };
  const cases = [
    [{ shape: { type: "circle", radius: 2 } }, "1,1"],
    [{ shape: bar }, "0,1 1,1 2,1"],
    [{ shape: bar, rotation: Math.PI / 2 }, "1,0 1,1 1,2"],
    [{ shape: bar, scale: 0.25 }, "1,1"],
    [{ shape: { type: "capsule", radius: 2, height: 30 } }, "1,0 1,1 1,2"],
    [{ shape: { type: "convex", points: [0, 0, 30, 0, 30, 2] } }, "1,1 2,1 3,1"],
  ] as [Parameters<typeof client.queryTiles>[0], string][];
  for (const [id, [query, expected]] of cases.entries()) {
    client.queryTiles({ ...query, id, layer: "floor", position: [24, 24] });
    const cells = await until("the answer has come", () => answers.get(id));
    assert.equal(cells.map(({ x, y }) => `${x},${y}`).join(" "), expected);
    assert.deepEqual(cells[0]?.data, { hard: 3 });
  }
  assert.deepEqual(refusals, []);
});
