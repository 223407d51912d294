// The page in worlds with controllers, behind a round trip of 150 ms.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test, type TestContext } from "node:test";
import type { BrowserContextOptions } from "../../client_sample/web/tools/test_kit.ts";
import { engineFiles, root, until } from "./support/checks.ts";
import { launch, newTab, waitForText } from "./support/pages.ts";
import { jsonClient, serve } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

async function enter(t: TestContext, world: Parameters<typeof serve>[1], options?: BrowserContextOptions) {
  const server = await serve(t, world);
  const { page, errors } = await newTab(t, browser, options);
  const downloads: string[] = [];
  page.on("requestfinished", (request) => downloads.push(request.url()));
  await page.goto(`${server.page}?name=ada&lag=150`);
  const watch = async () => {
    const truth = await jsonClient(t, server.play, { name: "bob" });
    await truth.waitFor("ada", "stands", ({ stance }) => stance === "grounded");
    return truth;
  };
  await waitForText(page, "#link", " ms");
  return { page, errors, truth: await watch(), hasEngine: () => downloads.some((url) => engineFiles.test(url)) };
}

const floor = '[[entity]]\nname = "floor"\nshape = { type = "box", size = [900, 1, 900] }\nposition = [0, -0.5, 0]\n';

test("a world without a controller does not download QuickJS", async (t) => {
  const { errors, hasEngine } = await enter(t, { world: floor });
  assert.deepEqual([hasEngine(), errors], [false, []]);
});

test("the harbour's car is driven, and the help names its handbrake", async (t) => {
  const harbour = readFileSync(`${root}/server/worlds/harbour.toml`, "utf8");
  const world = harbour.replace("position = [3, 2, 21]", "position = [-16, 2, 14]");
  const { page, errors, truth, hasEngine } = await enter(t, { world });
  await until("the page has QuickJS", hasEngine);
  await waitForText(page, "#prompt", "Board car");
  await page.keyboard.press("e");
  await waitForText(page, "#controls", /Space\s*Handbrake/);
  await page.keyboard.down("w");
  await truth.waitFor("car", "is under way", ({ velocity }) => velocity[0] > 3);
  await page.keyboard.down("Space");
  await truth.waitFor("car", "has stopped", ({ velocity }) => Math.abs(velocity[0]) < 0.05);
  assert.deepEqual(errors, []);
});

test("on Cliff Walk, Shift dashes, and a second press of Space jumps again", async (t) => {
  const { page, errors, truth } = await enter(t, {
    options: ["--world", `${root}/server/worlds/cliff-walk/world.toml`],
  });
  const has = (check: (ada: NonNullable<ReturnType<typeof truth.find>>) => boolean) => () =>
    truth.snapshots.some(({ entities }) => entities.some((entity) => entity.name === "ada" && check(entity)));
  await waitForText(page, "#controls", /Shift\s*Dash/);
  // The page's own timers press the keys, because a slow machine would miss the moment from outside.
  await page.evaluate(() => {
    for (const [type, delay] of [
      ["keydown", 0],
      ["keyup", 300],
      ["keydown", 350],
    ] as const)
      setTimeout(() => dispatchEvent(new KeyboardEvent(type, { code: "Space" })), delay);
  });
  await until(
    "she is higher than one jump reaches",
    has(({ position }) => position[1] > -13 + 2.6),
  );
  await page.keyboard.press("Shift");
  await until(
    "she dashes",
    has(({ controller }) => controller?.dashing === true),
  );
  assert.deepEqual(errors, []);
});

test("a touch screen shows a controller's buttons, which count for as long as they are held", async (t) => {
  const world = `[character]\ncontroller = "helipad:shooter"\n${floor}`;
  const { page, truth } = await enter(t, { world }, { hasTouch: true, isMobile: true });
  await waitForText(page, "#buttons", "Crouch");
  const crouch = page.locator("#buttons button", { hasText: "Crouch" });
  await crouch.dispatchEvent("pointerdown", { pointerId: 7, pointerType: "touch" });
  await truth.waitFor("ada", "crouches", ({ height }) => height === 1.1);
  await crouch.dispatchEvent("pointerup", { pointerId: 7, pointerType: "touch" });
  await truth.waitFor("ada", "stands up", ({ height }) => height === 1.8);
});
