// The WebAssembly core against a real server, behind a round trip of 150 ms.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Client, math } from "../../client_sample/web/library/index.ts";
import { dialWebSocket } from "../../client_sample/web/library/socket.ts";
import { loadEngine } from "../../client_sample/web/library/core/engine_imports.ts";
import { assertNear, until } from "./support/checks.ts";
import { serve } from "./support/real_server.ts";

const ground =
  '[[entity]]\nname = "ground"\nshape = { type = "box", size = [4000, 1, 4000] }\nposition = [0, -0.5, 0]\n';

async function play(t: TestContext, settings: Parameters<typeof serve>[1]) {
  const server = await serve(t, settings);
  const realTime = () => performance.now() / 1000;
  let now = realTime();
  const client = new Client(dialWebSocket(server.play), { link: { delay: 0.075 } }, () => now);
  const corrections: number[] = [];
  const timer = setInterval(() => {
    const checks = client.stats.corrections;
    now = Math.max(now, realTime());
    client.update();
    if (client.stats.corrections > checks) corrections.push(client.stats.lastCorrection);
  }, 5);
  t.after(() => client.leave().then(() => clearInterval(timer)));

  const waitForChecks = async (count: number) => {
    const wanted = corrections.length + count;
    await until("the prediction has been checked", () => corrections.length >= wanted);
  };
  await waitForChecks(20);
  assert.ok(client.stats.roundTrip > 0.14);
  return {
    client,
    corrections,
    waitForChecks,
    drawn: (id = client.welcome?.entity ?? 0) => client.scene().get(id) ?? assert.fail(`${id} is not in view`),
    /** Draws this frame and moves to the next. No packet can arrive meanwhile. */
    nextFrame: () => {
      client.update();
      now += 1 / 60;
    },
  };
}

test("a helicopter answers in the next frame", async (t) => {
  const world = `${ground}[[entity]]
    name = "swift"
    kind = "helicopter"
    position = [2, 1, 0]
    mass = 400
    helicopter = { power = 4, torque_power = 80, drag = 100, angular_drag = 5400, power_filter_factor = 5 }`;
  const { client, drawn, nextFrame, waitForChecks } = await play(t, { world });
  client.ride();
  client.steer(0, 1);
  await until("she is in the air", () => (client.latest()?.position.y ?? 0) > 5);
  await waitForChecks(10);
  const swift = drawn().carrier;
  const spinOverFrame = () => {
    client.update();
    const before = drawn(swift).rotation;
    nextFrame();
    return math.turnBetween(before, drawn(swift).rotation).y;
  };

  const idle = Math.abs(spinOverFrame());
  client.look(math.attitude(1));
  const turn = spinOverFrame();
  assert.ok(turn > 1e-5 && turn > 10 * idle, `it turned by ${turn} radians, and by ${idle} in the frame before`);
});

test("a camera's rotation may have any length, as it may for the server", async (t) => {
  const { client, drawn, waitForChecks } = await play(t, { world: ground });
  client.look({ x: 0, y: 1e20, z: 0, w: 0 });
  client.steer(0, 1);
  await waitForChecks(10);
  assertNear(drawn().velocity.z, 5, 0.01);
});

test("a player whom a script has frozen is drawn where she stands", async (t) => {
  const scripts = { "rules.js": "helipad.onJoin((player) => player.setMoveSpeedRate(0));" };
  const { client, drawn, waitForChecks } = await play(t, { world: `script = "rules.js"\n${ground}`, scripts });
  client.steer(1, 0);
  for (let times = 0; times < 20; times++) {
    await waitForChecks(1);
    assertNear(math.distance(drawn().position, client.latest()?.position ?? assert.fail()), 0, 0.005);
  }
});

test("a jump onto a moving deck is hardly corrected", async (t) => {
  const deck = 'name = "deck"\nkind = "platform"\nshape = { type = "box", size = [40, 0.6, 4000] }\n';
  const world = `${ground}[[entity]]\n${deck}position = [21, 0.3, 0]\nvelocity = [0, 0, 6]\n`;
  const { client, corrections, drawn, waitForChecks } = await play(t, { world });
  const worst: number[] = [];
  for (let jumps = 0; jumps < 5; jumps++) {
    const first = corrections.length;
    client.steer(1, 0);
    client.jump();
    await until("the server has her on the deck", () => client.latest()?.carrier);
    await waitForChecks(2);
    worst.push(Math.max(...corrections.slice(first)));
    client.steer(-1, 0);
    await until("she is back on the ground", () => drawn().position.y < 0.01 && drawn().carrier === 0);
    client.steer(0, 0);
    await waitForChecks(8);
  }
  t.diagnostic(`the largest correction of each jump, in metres: ${worst.join(", ")}`);
  // On a busy machine an input may come late, which is rightly corrected.
  assert.ok(worst.filter((metres) => metres < 0.001).length >= 3);
});

const withController = (name: string) => `[character]\ncontroller = "${name}"\n${ground}`;

test("a controller's button shows in the next frame, and its state can be read", async (t) => {
  const { client, corrections, nextFrame, waitForChecks } = await play(t, { world: withController("helipad:shooter") });
  assert.deepEqual(client.welcome?.buttons, ["jump", "sprint", "crouch", "fire"]);
  assert.throws(() => client.hold("fly", true), { name: "RangeError", message: /no button fly/ });
  client.hold("crouch", true);
  nextFrame();
  client.update();
  const state = { stamina: 1, exhausted: false, sprinting: false, crouching: true };
  assert.deepEqual(client.controller(), { height: 1.1, state });
  assert.equal(client.controller(1), undefined);

  client.steer(0, 1);
  await waitForChecks(20);
  assertNear(client.latest()?.velocity.z, -2.5, 0.05);
  assert.ok((corrections.at(-1) ?? NaN) < 0.001);
});

for (const [mistake, code] of [
  ["loops for ever", "for (;;);"],
  ["calls itself for ever", "(function deeper() { deeper(); })();"],
  ["takes all the memory", "for (const all = []; ; ) all.push(text.toUpperCase());"],
] as const) {
  test(`a controller that ${mistake} gives way to the built-in movement, which is still predicted`, async (t) => {
    const move = `const text = "${"x".repeat(60_000)}";
      export default { step(body, input) { if (input.move.y > 0) { ${code} } } };`;
    await loadEngine();
    const { client, drawn, waitForChecks } = await play(t, {
      world: withController("move.js"),
      scripts: { "move.js": move },
    });
    client.steer(0, 1);
    await waitForChecks(10);
    // Running out of memory takes long enough to set the client's clock back.
    await until("she is drawn ahead", () => drawn().position.z < (client.latest()?.position.z ?? NaN) - 0.5);
    assertNear(drawn().velocity.z, -5, 0.01);
  });
}
