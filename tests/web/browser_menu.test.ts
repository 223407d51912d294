// The menu, and what the page says when something has gone wrong.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, test } from "node:test";
import type { Page } from "../../client_sample/web/tools/test_kit.ts";
import { root, until } from "./support/checks.ts";
import { adminOptions, callAdmin, launch, newTab, waitForText, watchToasts } from "./support/pages.ts";
import { jsonClient, serve, serverProgram } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

const field = `
name = "field"
max_spectators = 2
[[entity]]
name = "ground"
shape = { type = "box", size = [400, 1, 400] }
position = [0, -0.5, 0]
[[entity]]
name = "swift"
kind = "helicopter"
shape = { type = "box", size = [2, 1.6, 4] }
position = [2.5, 0.8, 0]
`;
const twoWorlds = ["--world", `${root}/server/worlds/dodge-the-creeps/world.toml`];

async function submit(page: Page, selector: string, text: string): Promise<void> {
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
}

async function openMenu(page: Page): Promise<void> {
  await waitForText(page, "#count", "here");
  await page.keyboard.press("m");
  await page.locator("#rooms button").first().waitFor();
}

test("a visitor finds the second world, joins a friend by code, and stays put when a move fails", async (t) => {
  const server = await serve(t, { world: field, options: [...twoWorlds, "--max-rooms", "3"] });
  const { page, errors } = await newTab(t, browser);
  await page.goto(server.page);
  await waitForText(page, "#count", "1 here");
  const toasted = await watchToasts(page);
  await jsonClient(t, server.play, { name: "bob" });
  await toasted("bob joined");

  await openMenu(page);
  await waitForText(page, "#players", "bob");
  await waitForText(page, "#rooms button", "field · you are here2 of 64 players");
  await page.locator("#rooms button", { hasText: "dodge-the-creeps" }).click();
  await waitForText(page, "#world", "Dodge the Creeps");
  await waitForText(page, "#count", "1 here");
  assert.doesNotMatch(await page.locator("#toasts").innerText(), /left/);
  assert.equal(page.url(), `${server.page}?room=dodge-the-creeps`);

  // The server fills while the menu offers to make a room.
  await openMenu(page);
  await page.route("**/v1/rooms", () => undefined);
  const friend = await jsonClient(t, server.play, { name: "cy", create: "field" });
  await page.locator("#create").click();
  await waitForText(page, "#private-message", "no space for another room");
  await submit(page, "#code-field", "nope");
  await waitForText(page, "#private-message", 'There is no room "nope"');
  assert.equal(await page.locator("#notice").isVisible(), false);
  await waitForText(page, "#world", "Dodge the Creeps");
  await page.unroute("**/v1/rooms");

  await submit(page, "#code-field", ` ${friend.room.slice(0, 3)} ${friend.room.slice(3)}`.toLowerCase());
  await waitForText(page, "#code", friend.room);
  await openMenu(page);
  await page.locator("#leave").click();
  await page.locator("#invite").waitFor({ state: "hidden" });
  await openMenu(page);
  await waitForText(page, "#players", "bob");
  assert.deepEqual(errors, []);
});

test("a pilot is renamed in her seat, or told why not, and a reopened tab finds her there", async (t) => {
  const server = await serve(t, { world: field, options: [...twoWorlds, ...adminOptions] });
  const truth = await jsonClient(t, server.play, { name: "bob", room: "field" });
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly swift");
  await page.keyboard.press("e");
  await waitForText(page, "#controls", "Climb");
  const { id } = await truth.waitFor("ada", "is the pilot", ({ seat }) => seat === 0);
  const toasted = await watchToasts(page);
  await page.keyboard.press("v");
  await toasted("Get out of swift before you spectate.");

  await openMenu(page);
  for (const [name, answer] of [
    ["bob", 'The name "bob" is taken.'],
    ["é".repeat(33), "That name is too long."],
    [" Amelia ", "You are now Amelia."],
  ] as const) {
    await page.getByLabel("Your name").fill(name);
    await page.keyboard.press("Enter");
    await waitForText(page, "#name-message", answer);
  }
  await page.keyboard.press("Escape");
  await page.locator("#menu").waitFor({ state: "hidden" });

  await page.goto("about:blank");
  const reopened = await page.context().newPage();
  await reopened.goto(`${server.page}?room=field`);
  await openMenu(reopened);
  await waitForText(reopened, "#players", "Amelia (you)");
  await truth.waitFor("Amelia", "is the same pilot", (body) => body.id === id && body.seat === 0);

  // A link to another room takes her character along, so that her name is free when she comes back.
  await reopened.goto(`${server.page}?room=dodge-the-creeps`);
  await until("she has left", () => !truth.find("Amelia"));
  await reopened.goto(`${server.page}?room=field`);
  await truth.waitFor("Amelia", "is back");
  assert.match(await callAdmin(server, "GET", "rooms/field/players"), /"name":"ada".*"display_name":"Amelia"/);

  await callAdmin(server, "DELETE", "rooms/field/players/ada");
  await waitForText(reopened, "#notice", "You were removed");
  await reopened.reload();
  await waitForText(reopened, "#count", "2 here");
  assert.equal(await reopened.locator("#news").isVisible(), false);
  assert.deepEqual(errors, []);
});

test("a player whose character has gone is told that they were away, and an over-long name keeps nobody out", async (t) => {
  const server = await serve(t, { world: field });
  const { page } = await newTab(t, browser);
  await page.goto(`${server.page}?name=${"a".repeat(65)}`);
  await waitForText(page, "#news", "That name is too long");
  await waitForText(page, "#count", "1 here");

  // A client takes the character and leaves with it, as the server would after half a minute.
  const stored = await page.evaluate(() => sessionStorage.getItem("helipad visit /"));
  const { options } = JSON.parse(stored ?? "") as { options: { resume: { token: string } } };
  await page.goto("about:blank");
  const watcher = await jsonClient(t, server.play);
  (await jsonClient(t, server.play, { resume: options.resume.token })).leave();
  await until(
    "the character is gone",
    () => !watcher.snapshots.at(-1)?.entities.some(({ kind }) => kind === "character"),
  );
  await page.goto(server.page);
  await waitForText(page, "#news", "You were away for over 30 seconds");
  await page.locator("#dismiss").click();
  await page.locator("#news").waitFor({ state: "hidden" });
});

test("a private room that a restart has ended says so, and offers another", async (t) => {
  const options = [...twoWorlds, "--max-rooms", "4"];
  const server = await serve(t, { world: field, options });
  const { page } = await newTab(t, browser);
  await page.goto(`${server.page}?create=dodge-the-creeps`);
  await page.locator("#invite").waitFor();
  const code = await page.locator("#code").innerText();
  await server.stop();
  await serve(t, { world: field, options: [...options, "--port", server.port] });
  await waitForText(page, "#notice", `The server restarted It keeps no saves, so room ${code} is gone.`);
  await page.getByRole("button", { name: "Make a new private room" }).click();
  await until(
    "there is a new code",
    async () => ![code, ""].includes((await page.locator("#code").textContent()) ?? ""),
  );
  await waitForText(page, "#world", "Dodge the Creeps");
});

test("under --watch, the page shows why a saved file was not loaded, until it is mended", async (t) => {
  const server = await serve(t, { world: field, options: ["--watch"] });
  const { page } = await newTab(t, browser);
  await page.goto(server.page);
  await waitForText(page, "#count", "here");
  appendFileSync(server.worldFile, "colour = 1\n");
  await waitForText(page, "#reload-error", /world\.toml:\d+: .*colour/);
  assert.ok(!(await page.locator("#reload-error").innerText()).includes(dirname(server.worldFile)));
  writeFileSync(server.worldFile, field);
  await page.locator("#reload-error").waitFor({ state: "hidden" });
});

test("a token whose name is an entity's is refused once, and the page says so", async (t) => {
  const env = { HELIPAD_TOKEN_KEY: "s".repeat(40) };
  const server = await serve(t, { world: field, env });
  const token = execFileSync(serverProgram, ["token", "--player", "ground"], { env, encoding: "utf8" }).trim();
  const { page } = await newTab(t, browser);
  await page.goto(`${server.page}#token=${token}`);
  await waitForText(page, "#notice-detail", 'The name "ground" is taken.');
});
