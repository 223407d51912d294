// What is on the screen: the first frame of each kind of world, and the layout at each size.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "../../client_sample/web/tools/test_kit.ts";
import { root } from "./support/checks.ts";
import { launch, newTab, phone, waitForText } from "./support/pages.ts";
import { serve } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

const rows = JSON.stringify(Array.from({ length: 60 }, () => "s".repeat(60)));
const topDown = `
name = "desert"
spawn_point = [{ position = [30, 0, 30] }]
[[plane]]
name = "floor"
pixels_per_meter = 16
[[tile_layer]]
name = "ground"
plane = "floor"
rows = ${rows}
legend = { s = { name = "sand" } }
[[entity]]
name = "ground"
shape = { type = "box", size = [200, 1, 200] }
position = [0, -0.6, 0]
color = "#c8a060"
`;

/** The share of the next frame's pixels that are bluish, as the sky and the sea are. */
const bluishShare = (page: Page) =>
  page.locator("#view").evaluate(async (view: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame); // the page has just drawn, and the picture is not yet discarded
    const copy = new OffscreenCanvas(64, 64).getContext("2d");
    copy?.drawImage(view, 0, 0, 64, 64);
    const pixels = copy?.getImageData(0, 0, 64, 64).data ?? [];
    let bluish = 0;
    for (let at = 0; at < pixels.length; at += 4) bluish += Number((pixels[at + 2] ?? 0) > (pixels[at] ?? 0) + 12);
    return bluish / 64 ** 2;
  });

test("each kind of world opens on its level, and not behind the sky", async (t) => {
  const samples = ["dodge-the-creeps", "cliff-walk", "scripted-helicopter"];
  const options = samples.flatMap((name) => ["--world", `${root}/server/worlds/${name}/world.toml`]);
  const server = await serve(t, { world: topDown, options });
  const { page, errors } = await newTab(t, browser);
  for (const [room, least, most] of [
    ["desert", 0, 0.05],
    ["dodge-the-creeps", 0, 0.3],
    ["cliff-walk", 0.2, 0.92],
    ["scripted-helicopter", 0.1, 0.6],
  ] as const) {
    await page.goto(`${server.page}?room=${room}`);
    await waitForText(page, "#count", "here");
    await waitForText(page, "#link", " ms");
    const share = await bluishShare(page);
    t.diagnostic(`${room}: ${share}`);
    assert.ok(share >= least && share <= most, `${share} of ${room} is blue`);
  }
  assert.deepEqual(errors, []);
});

// As much as a game shows at once.
const crowded = {
  world: `
name = "A world with quite a long name"
script = "game.js"
character = { controller = "helipad:shooter" }
[[entity]]
name = "ground"
shape = { type = "box", size = [400, 1, 400] }
position = [0, -0.5, 0]
[[entity]]
name = "red helicopter"
kind = "helicopter"
shape = { type = "box", size = [2, 1.6, 4] }
position = [2.5, 0.8, 0]
[[entity]]
name = "barrel"
kind = "crate"
grabbable = true
shape = { type = "box", size = [0.5, 0.5, 0.5] }
position = [-1, 0.25, 0]
`,
  scripts: {
    "game.js": `Object.assign(helipad.publicState, {
        goal: "Board a helicopter. Fly through the green ring, then all the others in order, and back",
        banner: "Game over! Press the red button to play again",
        record: "128 by player-K7QM2X4A",
        scores: Array.from({ length: 12 }, (_, index) => ["player-K7QM2X4A", "(out)", index]),
      });
      helipad.every(1, () => helipad.players().forEach((player) => player.send("caught", "Caught! You scored 12")));`,
  },
  options: ["--max-rooms", "3"],
};

/** Names each control that is covered, off the screen or cut short. */
function findLayoutFaults(): string[] {
  const selector = "#hud :is(button, #stick, #toasts p), #brand, #goal, #board, #banner, #controls, #gauges";
  const shown = [...document.querySelectorAll(selector)].filter((item) => item.checkVisibility());
  const nameOf = (item: Element) => item.id || item.textContent;
  const faults: string[] = [];
  for (const [index, item] of shown.entries()) {
    const box = item.getBoundingClientRect();
    const frame = (item.closest("#messages") ?? document.body).getBoundingClientRect();
    if (
      box.left < frame.left - 1 ||
      box.right > frame.right + 1 ||
      box.top < frame.top - 1 ||
      box.bottom > frame.bottom + 1
    )
      faults.push(`${nameOf(item)} is cut off`);
    for (const other of shown.slice(index + 1)) {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      if (left < box.right && box.left < right && top < box.bottom && box.top < bottom)
        faults.push(`${nameOf(item)} overlaps ${nameOf(other)}`);
    }
  }
  for (const text of document.querySelectorAll("#board p > *, #code, #goal"))
    if (text.scrollWidth > text.clientWidth + 1 || text.scrollHeight > text.clientHeight + 1)
      faults.push(`${nameOf(text)} is cut short`);
  return faults;
}

for (const [device, options] of Object.entries({ touch: phone, keyboard: {} })) {
  test(`with ${device}, no control covers another at any size, on foot or in a helicopter`, async (t) => {
    const server = await serve(t, crowded);
    const { page, errors } = await newTab(t, browser, { ...options, deviceScaleFactor: 0.2 });
    await page.goto(`${server.page}?create`);
    await waitForText(page, "#grab", "barrel");
    await page.locator("#invite").waitFor();
    await waitForText(page, "#toasts", "Caught");
    const checkSizes = async () => {
      for (const [short, long] of [
        [320, 568],
        [375, 553],
        [412, 915],
        [768, 1024],
      ] as const) {
        for (const size of [
          { width: short, height: long },
          { width: long, height: short },
        ]) {
          await page.setViewportSize(size);
          await page.evaluate(() => new Promise(requestAnimationFrame));
          assert.deepEqual(await page.evaluate(findLayoutFaults), [], JSON.stringify(size));
        }
      }
    };
    await checkSizes();
    await page.locator("#prompt").dispatchEvent("pointerdown");
    await waitForText(page, "#controls", "Climb");
    await checkSizes();
    assert.deepEqual(errors, []);
  });
}
