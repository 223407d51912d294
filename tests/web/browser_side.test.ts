import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertNear, root } from "./support/checks.ts";
import { launch, newTab, waitForText } from "./support/pages.ts";
import { serve, jsonClient } from "./support/real_server.ts";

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
    await waitForText(page, "#notice-title", title);
    await page.locator("#password").fill(password);
    await page.keyboard.press("Enter");
  }

  await page.locator("#notice").waitFor({ state: "hidden" });
  await page.locator("#open").click();
  await page.locator("#create").click();
  await page.locator("#invite").click();
  await waitForText(page, "#copy", "Copied");
  const room = await page.locator("#code").innerText();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${server.page}?room=${room}`);
  const friend = await jsonClient(t, server.play, { room, password: "open sesame" });
  const start = await friend.waitFor("ada", "stands", ({ stance }) => stance === "grounded");

  await waitForText(page, "#controls", "Drop through a ledge");
  await page.mouse.click(400, 200);
  await page.keyboard.down("ArrowRight");
  const uphill = await friend.waitFor("ada", "is up the hill", ({ position }) => position[1] > start.position[1] + 0.9);
  assert.ok(uphill.position[0] > start.position[0]);
  assertNear(uphill.position[2], 0, 1e-3);
  assert.equal(await page.evaluate(() => document.pointerLockElement), null);
  assert.deepEqual(errors, []);
});
