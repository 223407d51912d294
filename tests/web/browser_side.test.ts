import assert from "node:assert/strict";
import { after, test } from "node:test";
import { near, root } from "./support/checks.ts";
import { launch, newTab, shows } from "./support/pages.ts";
import { serve, witness } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

test("with the password, a player makes a private room of the side-scroller and runs along it", async (t) => {
  const server = await serve(t, {
    options: ["--world", `${root}/server/worlds/cliff-walk/world.toml`, "--max-rooms", "2"],
    env: { HELIPAD_PASSWORD: "open sesame" },
  });
  const { page, errors } = await newTab(t, browser, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${server.page}?name=ada`);
  for (const [title, password] of [
    ["needs a password", "open barley"],
    ["Wrong password", "open sesame"],
  ] as const) {
    await shows(page, "#notice-title", title);
    await page.locator("#password").fill(password);
    await page.keyboard.press("Enter");
  }

  await page.locator("#create").click();
  await page.locator("#invite").click();
  await shows(page, "#copy", "Copied");
  const room = await page.locator("#code").innerText();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${server.page}?room=${room}`);
  const friend = await witness(t, server.play, { room, password: "open sesame" });
  const start = await friend.sees("ada", "stands", ({ stance }) => stance === "grounded");

  await shows(page, "#controls", "Drop through a ledge");
  await page.mouse.click(400, 200);
  await page.keyboard.down("ArrowRight");
  const uphill = await friend.sees("ada", "is up the hill", ({ position }) => position[1] > start.position[1] + 0.9);
  assert.ok(uphill.position[0] > start.position[0]);
  near(uphill.position[2], 0, 1e-3);
  assert.equal(await page.evaluate(() => document.pointerLockElement), null);
  assert.deepEqual(errors, []);
});
