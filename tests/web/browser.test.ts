import assert from "node:assert/strict";
import { after, test } from "node:test";
import { math } from "../../client_sample/web/library/index.ts";
import { until } from "./support/checks.ts";
import { crowdWorld } from "./support/crowd_world.ts";
import { projectWithPackage } from "./support/packed_library.ts";
import {
  matchesServer,
  panelNumbers,
  inspect,
  launch,
  newTab,
  phone,
  waitForText,
  watchToasts,
} from "./support/pages.ts";
import { serve, jsonClient, scratchFolder, type JsonEntity } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

const yawOf = ({ rotation }: JsonEntity) => math.yawOf(math.quatOf(rotation));
const still = ({ velocity }: JsonEntity) => Math.hypot(...velocity) < 0.05;

// Wide and flat, with a helicopter that can be boarded from anywhere: a slow page may hold a key for long.
const field = `
name = "field"
max_spectators = 4
interest_radius = 2000
character = { ride_reach = 1000 }
spawn_point = [{ position = [0, 0, 0] }, { position = [8, 0, 60] }]
[[entity]]
name = "ground"
shape = { type = "box", size = [4000, 1, 4000] }
position = [0, -0.5, 0]
[[entity]]
name = "swift"
kind = "helicopter"
shape = { type = "box", size = [2, 1.6, 4] }
position = [6, 0.8, -10]
mass = 400
helicopter = { power = 4, torque_power = 80, drag = 100, angular_drag = 5400, power_filter_factor = 5 }
`;

test("a player walks, boards, climbs and turns, and a second page sees it", async (t) => {
  const server = await serve(t, { world: field });
  const truth = await jsonClient(t, server.play);
  const [ada, bob] = [await newTab(t, browser), await newTab(t, browser)];
  const requested: string[] = [];
  ada.page.on("request", (request) => requested.push(request.url()));
  await ada.page.goto(`${server.page}?name=ada`);
  await waitForText(ada.page, "#prompt", "Fly swift");
  await bob.page.goto(`${server.page}?name=bob`);
  await waitForText(bob.page, "#tags span", "ada");
  await bob.page.keyboard.press("g");
  await inspect(bob.page, "ada");
  const { keyboard, mouse } = ada.page;

  await keyboard.down("w");
  await truth.waitFor("ada", "has walked north", ({ position }) => position[2] < -2);
  await keyboard.up("w");
  await truth.waitFor("ada", "stands", still);
  await matchesServer(bob.page, () => truth.find("ada")?.position);
  await keyboard.press("Space");
  await until("ada has jumped", () =>
    truth.snapshots.some(({ entities }) => entities.some(({ name, position }) => name === "ada" && position[1] > 0.5)),
  );

  await keyboard.press("e");
  await truth.waitFor("ada", "is the pilot", ({ seat, carrier }) => seat === 0 && carrier === truth.find("swift")?.id);
  await waitForText(ada.page, "#controls", "Climb");
  await waitForText(bob.page, "#state", /carrier\s+swift/);

  await keyboard.down("w");
  await truth.waitFor("swift", "has climbed", ({ position }) => position[1] > 10);
  await keyboard.up("w");
  await until("the altimeter shows it", async () => Number(await ada.page.locator("#altitude").textContent()) > 9);
  await until("bob sees the climb", async () => ((await panelNumbers(bob.page, "position"))[1] ?? 0) > 9);

  // 400 pixels to the left are 1.12 radians.
  await mouse.move(600, 200);
  await mouse.down();
  await mouse.move(200, 200, { steps: 2 });
  await mouse.up();
  await truth.waitFor("swift", "has turned left", (swift) => Math.abs(yawOf(swift) - 1.12) < 0.1);
  await until("bob sees the turn", async () => Math.abs(((await panelNumbers(bob.page, "yaw"))[0] ?? 0) - 1.12) < 0.1);
  await waitForText(ada.page, "#link", /^\d+ ms · \d+ kbit\/s$/);

  await keyboard.press("e");
  await truth.waitFor("ada", "has landed on foot", (body) => body.stance === "grounded" && still(body));
  await matchesServer(bob.page, () => truth.find("ada")?.position);
  assert.equal(await ada.page.locator("#toasts .refusal").count(), 0);
  assert.deepEqual(
    requested.filter((url) => !url.startsWith(server.page)),
    [],
  );
  assert.deepEqual([...ada.errors, ...bob.errors], []);
});

test("in the harbour a pilot keeps the seat through a reload, and is told of each restart", async (t) => {
  const server = await serve(t);
  const truth = await jsonClient(t, server.play);
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly");
  await page.keyboard.press("e");
  const { id } = await truth.waitFor("ada", "is the pilot", ({ seat }) => seat === 0);

  await page.reload();
  await waitForText(page, "#controls", "Climb");
  assert.equal(truth.find("ada")?.id, id);
  assert.deepEqual(errors, []);

  // The new server knows nothing of the token that the page kept.
  await page.goto("about:blank");
  await server.stop();
  const second = await serve(t, { options: ["--port", server.port] });
  await page.goto(`${second.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly");
  await waitForText(page, "#news", "The server restarted. It keeps no saves");

  await second.stop();
  await waitForText(page, "#notice", "shutting down");
  const third = await serve(t, { options: ["--port", server.port, "--data", scratchFolder(t)] });
  await (await jsonClient(t, third.play)).waitFor("ada", "is back by herself");
  await waitForText(page, "#news", "The server restarted. Whatever it had saved is kept");
  assert.equal(await page.locator("#toasts .refusal").count(), 0);
});

test("markup in names is shown as text, and a taken name keeps nobody out", async (t) => {
  const markup = '<img src=x onerror="alert(1)"><b>';
  const server = await serve(t, { world: field.replace('"field"', '"<i>field"').replace('"swift"', '"<u>swift"') });
  await jsonClient(t, server.play, { name: markup });
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=${encodeURIComponent(markup)}`);
  await waitForText(page, "#news", `Someone here is called ${markup} already`);
  await page.locator("#players", { hasText: markup }).waitFor({ state: "attached" });
  await waitForText(page, "#tags span", markup);
  await waitForText(page, "#world", "<i>field");
  await waitForText(page, "#prompt", "<u>swift");
  await page.keyboard.press("g");
  await inspect(page, markup);
  assert.equal(await page.locator("img[src=x], i, u, #tags b").count(), 0);
  assert.deepEqual(errors, []);
});

test("the debug view picks by click and shows cells; refusals show; hiding lets go of the keys", async (t) => {
  const tiles =
    '[[plane]]\nname = "side"\nkind = "wall"\norigin = [-0.5, 2, 0]\npixels_per_meter = 16\n' +
    '[[tile_layer]]\nname = "vines"\nplane = "side"\nrows = [".", "v"]\nlegend = { v = { name = "vine" } }\n';
  const server = await serve(t, { world: field.replace("ride_reach = 1000", "ride_reach = 1") + tiles });
  const truth = await jsonClient(t, server.play);
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await page.locator("#gauges").waitFor();
  await page.locator("#notice").waitFor({ state: "hidden" });
  await page.keyboard.press("g");
  await waitForText(page, "#figures", "1 tiles, 1 empty");
  await page.mouse.click(400, 290);
  await waitForText(page, "#state", /name\s+ada/);
  await page.mouse.click(300, 400);
  await waitForText(page, "#state", /name\s+ground/);

  await waitForText(page, "#figures", "vine at 0, 1 of vines");

  // The list has the focus, and the game still gets its keys.
  await inspect(page, "swift");
  await page.locator("#entities").focus();
  const toasted = await watchToasts(page);
  await page.keyboard.press("e");
  await toasted("There is nothing to board here.");
  await page.reload();
  await waitForText(page, "#state", /name\s+swift\s+id\s+\d/);

  const { id } = await truth.waitFor("ada", "is here");
  await page.locator("#lag").selectOption("600");
  await until("the delay shows", async () => parseInt(await page.locator("#link").innerText()) >= 600);
  assert.equal(truth.find("ada")?.id, id);

  await page.keyboard.down("d");
  await truth.waitFor("ada", "walks east", ({ velocity }) => velocity[0] > 4);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await truth.waitFor("ada", "stands", still);
  assert.deepEqual(errors, []);
});

test("a pilot whose page is hidden in a climb coasts, and does not dive", async (t) => {
  const server = await serve(t, { world: field });
  const truth = await jsonClient(t, server.play);
  const { page } = await newTab(t, browser);
  await page.goto(server.page);
  await waitForText(page, "#prompt", "Fly");
  await page.keyboard.press("e");
  await page.keyboard.down("w");
  await truth.waitFor("swift", "climbs", ({ velocity }) => velocity[1] > 2);
  await until("the page shows a climb", async () => Number(await page.locator("#speed").textContent()) > 3.5);
  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await truth.waitFor("swift", "slows", ({ velocity }) => velocity[1] < 2);
  const slowedAt = truth.snapshots.at(-1)?.tick ?? NaN;
  await until("two seconds have passed", () => (truth.snapshots.at(-1)?.tick ?? 0) > slowedAt + 120);
  assert.ok((truth.find("swift")?.velocity[1] ?? NaN) > 0);
});

test("a spectator roams without a character", async (t) => {
  const beacon = '[[entity]]\nname = "beacon"\nshape = { type = "box", size = [1, 400, 1] }\nposition = [0, 0, -80]\n';
  const server = await serve(t, { world: field.replace("interest_radius = 2000", "interest_radius = 50") + beacon });
  const truth = await jsonClient(t, server.play);
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly");
  await truth.waitFor("ada", "has joined");
  await page.keyboard.press("g");
  await page.keyboard.press("v");
  await waitForText(page, "#controls", "Roam");
  await until("the character is gone", () => !truth.find("ada"));
  assert.equal(await page.locator("option", { hasText: "beacon" }).count(), 0);
  await page.keyboard.down("w");
  await page.locator("option", { hasText: "beacon" }).waitFor({ state: "attached" });
  assert.deepEqual(errors, []);
});

test("touch and a gamepad each walk and board", async (t) => {
  const server = await serve(t, { world: field });
  const truth = await jsonClient(t, server.play);
  const { page, errors } = await newTab(t, browser, phone);
  await page.goto(`${server.page}?name=ada`);
  await waitForText(page, "#prompt", "Fly");
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 80, y: 640 }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 20, y: 640 }] });
  await truth.waitFor("ada", "walks west", ({ velocity }) => velocity[0] < -4);
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await truth.waitFor("ada", "stands", still);
  await page.locator("#prompt").tap();
  await waitForText(page, "#action", "Leave");
  await page.locator("#action").tap();
  await waitForText(page, "#action", "Jump");

  // Chromium has no way to emulate one.
  const holdGamepad = (axes: number[], button: number) =>
    page.evaluate(
      (held) => {
        const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === held.button, value: 0 }));
        navigator.getGamepads = () => [{ mapping: "standard", axes: held.axes, buttons } as unknown as Gamepad];
      },
      { axes, button },
    );
  await holdGamepad([0, 1, 0, 0], -1);
  await truth.waitFor("ada", "walks south", ({ velocity }) => velocity[2] > 4);
  await holdGamepad([0, -1, 0, 0], 2);
  await truth.waitFor("ada", "climbs as the pilot", ({ seat, position }) => seat === 0 && position[1] > 3);
  assert.deepEqual(errors, []);
});

test("a crowd takes fewer than 100 draw calls, debug view included", async (t) => {
  const server = await serve(t, { world: crowdWorld() });
  const { page, errors } = await newTab(t, browser);
  await page.goto(server.page);
  await page.locator("#notice").waitFor({ state: "hidden" });
  await page.keyboard.press("g");
  await until("the crowd is in view", async () => ((await panelNumbers(page, "in view"))[0] ?? 0) > 2250);
  const [calls = NaN] = await panelNumbers(page, "draw calls");
  t.diagnostic(`${calls} draw calls`);
  assert.ok(calls > 5 && calls < 100);
  assert.deepEqual(errors, []);
});

test("without WebGL the page says so, and does not join", async (t) => {
  const server = await serve(t);
  const { page, errors } = await newTab(t, browser);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  page.on("websocket", () => errors.push("it connected"));
  await page.goto(server.page);
  await waitForText(page, "#notice", "needs WebGL");
  assert.deepEqual(errors, []);
});

test("the packed library works in a browser", async (t) => {
  const project = projectWithPackage(t);
  const server = await serve(t, { world: field });
  const { page } = await newTab(t, browser);
  await page.route("**/node_modules/**", (route) =>
    route.fulfill({ path: project + new URL(route.request().url()).pathname }),
  );
  await page.goto(`${server.page}healthz`);
  const protobuf = "/node_modules/@bufbuild/protobuf/dist/esm";
  const imports = {
    "helipad-client": "/node_modules/helipad-client/dist/index.js",
    "@bufbuild/protobuf": `${protobuf}/index.js`,
    ...Object.fromEntries(
      ["wkt", "wire", "codegenv2"].map((part) => [`@bufbuild/protobuf/${part}`, `${protobuf}/${part}/index.js`]),
    ),
  };
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports }) });
  const content = `import { connect } from "helipad-client"; (await connect("${server.play}", { name: "guest" })).steer(1, 0);`;
  await page.addScriptTag({ type: "module", content });
  await (await jsonClient(t, server.play)).waitFor("guest", "walks east", ({ position }) => position[0] > 1);
});
