// The page in worlds with scripts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test, type TestContext } from "node:test";
import type { BrowserContextOptions } from "../../client_sample/web/tools/test_kit.ts";
import { root, until } from "./support/checks.ts";
import { adminOptions, launch, newTab, phone, place, waitForText, watchToasts } from "./support/pages.ts";
import { serve, jsonClient } from "./support/real_server.ts";
import { scriptedWorld } from "./support/scripted_world.ts";

const browser = await launch();
after(() => browser.close());

async function enterScriptedWorld(t: TestContext, options?: BrowserContextOptions) {
  const server = await serve(t, scriptedWorld);
  const { page, errors } = await newTab(t, browser, options);
  await page.goto(server.page);
  await waitForText(page, "#interact", "Interact with bell");
  return { page, errors, noted: (text: string | RegExp) => waitForText(page, "#board", text) };
}

test("the keyboard interacts, grabs, uses and drives, and what scripts show stays text", async (t) => {
  const { page, errors, noted } = await enterScriptedWorld(t);
  const { keyboard } = page;
  const toasted = await watchToasts(page);
  await keyboard.press("f");
  await toasted("<i>loot: <u>gold 3");
  await waitForText(page, "#banner", "<u>ding");
  assert.equal(await page.locator("i, u").count(), 0);

  await keyboard.press("q");
  await waitForText(page, "#use", "Use torch");
  await keyboard.press("r");
  await keyboard.press("q");
  await noted("grab;down;up;drop;");

  await keyboard.press("e");
  await waitForText(page, "#controls", "Extra axis");
  await keyboard.down("a");
  await noted("-1 0;");
  await keyboard.down("c");
  await noted("-1 0;extra -1;");
  // 400 pixels to the right are 64°.
  await page.mouse.move(100, 250);
  await page.mouse.down();
  await page.mouse.move(500, 250, { steps: 2 });
  await noted("heading64");
  assert.deepEqual(errors, []);
});

test("so does touch", async (t) => {
  const { page, errors, noted } = await enterScriptedWorld(t, phone);
  for (const [button, note] of Object.entries({ interact: "rung;", grab: "grab;", use: "grab;down;up;" })) {
    await page.locator(`#${button}`).tap();
    await noted(note);
  }
  await page.locator("#prompt").tap();
  await page.locator("#raise").waitFor();
  const { x = NaN, y = NaN } = (await page.locator("#raise").boundingBox()) ?? {};
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 20, y: y + 20 }] });
  await noted("extra 1;");
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await noted("extra 1;extra 0;");
  assert.deepEqual(errors, []);
});

test("so does a gamepad", async (t) => {
  const { page, errors, noted } = await enterScriptedWorld(t);
  const hold = (button: number) =>
    page.evaluate((held) => {
      const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === held, value: +(index === held) }));
      navigator.getGamepads = () => [{ mapping: "standard", axes: [], buttons } as unknown as Gamepad];
    }, button);
  const [b, x, leftBumper, rightBumper, rightTrigger] = [1, 2, 4, 5, 7];
  for (const [button, note] of [
    [b, "rung;"],
    [leftBumper, "grab;"],
    [rightBumper, "grab;down;"],
    [x, "grab;down;up;"],
    [rightTrigger, "extra 1;"],
  ] as const) {
    await hold(button);
    await noted(note);
  }
  assert.deepEqual(errors, []);
});

test("Dodge the Creeps is played to a score, and started again", async (t) => {
  const server = await serve(t, { options: ["--world", `${root}/server/worlds/dodge-the-creeps/world.toml`] });
  const truth = await jsonClient(t, server.play);
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#banner", "Press the red button");
  await waitForText(page, "#interact", "red button");
  await waitForText(page, "#goal", "creeps");
  await waitForText(page, "#controls", "Walk");
  assert.doesNotMatch(await page.locator("#controls").innerText(), /Jump|Board|ladder/);
  await page.keyboard.press("f");
  await waitForText(page, "#banner", "Game over");
  await waitForText(page, "#board", /ada \(out\)\d+/);
  await page.keyboard.press("f");
  await truth.waitFor("ada", "is on the field again", ({ position }) => position[2] < 11);
  assert.deepEqual(errors, []);
});

test("Harbour Rescue says what to do, from its lobby to a crate on the hook", async (t) => {
  const server = await serve(t, {
    options: ["--world", `${root}/server/worlds/harbour-rescue/world.toml`, ...adminOptions],
  });
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#tags", "Stand here to start");
  await waitForText(page, "#board", /health100teamred/);
  await place(server, "harbour-rescue", "ada", [0, 2, 34]);
  await waitForText(page, "#banner", "Get crates");
  await place(server, "harbour-rescue", "ada", [-22, 2, 29]);
  await waitForText(page, "#prompt", "Fly red helicopter");
  await page.keyboard.press("e");
  await waitForText(page, "#controls", "Climb");
  await place(server, "harbour-rescue", "red helicopter", [0, 9, -10]);
  const watcher = await jsonClient(t, server.play);
  await watcher.waitFor("crate 2", "is hooked", ({ shared }) => shared?.team === "red");
  await place(server, "harbour-rescue", "crate 1", [-18, 2.5, 32]);
  await waitForText(page, "#board", /red1blue0/);
  assert.deepEqual(errors, []);
});

test("a helicopter that has landed on a ship stays there until its pilot climbs", async (t) => {
  const harbour = readFileSync(`${root}/server/worlds/harbour.toml`, "utf8");
  const server = await serve(t, { world: harbour, options: adminOptions });
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly red helicopter");
  await page.keyboard.press("e");
  await waitForText(page, "#controls", "See the ground below");
  await page.keyboard.down("s");
  const truth = await jsonClient(t, server.play, { name: "bob" });
  const ship = await truth.waitFor("ship", "is in view");
  // Just above the deck, which slides under it and takes it along.
  const [x, y, z] = ship.position;
  await place(server, "harbour", "red helicopter", [x + ship.velocity[0] * 0.3, y + 2.7, z + ship.velocity[2] * 0.3]);
  await place(server, "harbour", "bob", [x, y + 2, z]);
  await truth.waitFor("red helicopter", "has landed", ({ carrier }) => carrier === ship.id);
  const ticksPass = async (ticks: number) => {
    const end = (truth.snapshots.at(-1)?.tick ?? NaN) + ticks;
    await until(`${ticks} ticks have passed`, () => (truth.snapshots.at(-1)?.tick ?? 0) > end);
  };
  await ticksPass(60);
  await page.keyboard.up("s");
  await ticksPass(7 * 60);
  assert.equal(truth.find("red helicopter")?.carrier, ship.id);
  await page.keyboard.down("w");
  await truth.waitFor("red helicopter", "takes off", ({ position }) => position[1] > y + 6);
  assert.deepEqual(errors, []);
});

test("a script's target is marked where the script means", async (t) => {
  const scripts = {
    "game.js":
      "helipad.onJoin((player) => { player.shared.target = player.getPosition().add(new Vector3(0, 0, 7)); });",
  };
  const ground = '[[entity]]\nname = "ground"\nshape = { type = "box", size = [99, 1, 99] }\nposition = [0, -0.5, 0]';
  const server = await serve(t, {
    world: `script = "game.js"\nspawn_point = [{ position = [0, 0, 20] }]\n${ground}`,
    scripts,
  });
  const { page } = await newTab(t, browser);
  await page.goto(server.page);
  await waitForText(page, "#target:not(.arrow)", /^7 m$/);
});

test("the page gives a script's reason for refusing a join", async (t) => {
  const scripts = { "game.js": 'helipad.onJoinRequest(() => "The match has <b>begun");' };
  const server = await serve(t, { world: 'script = "game.js"', scripts });
  const { page } = await newTab(t, browser);
  await page.goto(server.page);
  await waitForText(page, "#notice-detail", "The match has <b>begun");
});
