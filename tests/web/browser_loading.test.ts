// How the WebAssembly module gets to a browser, and what is said when it does not.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test, type TestContext } from "node:test";
import { vite } from "../../client_sample/web/tools/test_kit.ts";
import { until } from "./support/checks.ts";
import { projectWithPackage } from "./support/packed_library.ts";
import { launch, newTab, waitForText } from "./support/pages.ts";
import { serve } from "./support/real_server.ts";

const browser = await launch();
after(() => browser.close());

/** Its page shows a field that only the prediction has, or why it could not join. */
async function viteProject(t: TestContext): Promise<vite.InlineConfig> {
  const server = await serve(t, {
    world: '[character]\ncontroller = "helipad:shooter"',
    options: ["--allow-origin", "*"],
  });
  const root = projectWithPackage(t);
  writeFileSync(`${root}/package.json`, '{"type": "module"}');
  writeFileSync(`${root}/index.html`, '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>');
  writeFileSync(
    `${root}/main.js`,
    `import { connect } from "helipad-client";
    const show = (text) => (document.body.textContent = text);
    connect("${server.play}").then(
      (client) => setInterval(() => show("predicts with stamina " + client.controller()?.state.stamina), 50),
      (error) => show(error.message),
    );`,
  );
  const loopback = { host: "127.0.0.1", port: 0 };
  return { root, configFile: false, logLevel: "error", server: loopback, preview: loopback };
}

async function shows(t: TestContext, server: vite.ViteDevServer | vite.PreviewServer, text: string | RegExp) {
  const { page, errors } = await newTab(t, browser);
  try {
    await page.goto(server.resolvedUrls?.local[0] ?? assert.fail());
    await waitForText(page, "body", text);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
    await server.close();
  }
}

test("the packed library works under Vite's dev server and in its build, with no configuration", async (t) => {
  const project = await viteProject(t);
  await shows(t, await (await vite.createServer(project)).listen(), "predicts with stamina 1");
  await vite.build(project);
  await shows(t, await vite.preview(project), "predicts with stamina 1");

  const headers = { "Content-Security-Policy": "script-src 'self'" };
  const strict = await vite.preview({ ...project, preview: { ...project.preview, headers } });
  await shows(t, strict, /could not load Helipad's WebAssembly module: .*Content Security/i);
});

test("the page says why if its module does not arrive, or its lag is not a number", async (t) => {
  const server = await serve(t);
  const { page } = await newTab(t, browser);
  await page.goto(`${server.page}?lag=slow`);
  await waitForText(page, "#notice", "?lag must be a number");
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(server.page);
  await waitForText(page, "#notice-title", "Could not load the page's WebAssembly");
  await waitForText(page, "#notice-detail", /\w/);
});

test("?lag lengthens the round trip", async (t) => {
  const server = await serve(t);
  const { page, errors } = await newTab(t, browser);
  await page.goto(`${server.page}?lag=900`);
  await until("the page shows it", async () => parseInt(await page.locator("#link").innerText()) >= 900);
  assert.deepEqual(errors, []);
});
