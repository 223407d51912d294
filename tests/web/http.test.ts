import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { request, type IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { engineFiles } from "./support/checks.ts";
import { serve, serverProgram } from "./support/real_server.ts";

interface Answer {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

// Unlike fetch, this sends the path and the headers as they are, and unpacks nothing.
function ask(port: string, path: string, headers: Record<string, string> = {}, method = "GET"): Promise<Answer> {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, headers, method })
      .on("response", (response) => {
        buffer(response).then(
          (body) => resolve({ status: response.statusCode, headers: response.headers, body }),
          reject,
        );
      })
      .on("upgrade", (response, socket) => {
        socket.destroy();
        resolve({ status: response.statusCode, headers: response.headers, body: Buffer.of() });
      })
      .on("error", reject)
      .end();
  });
}

async function upgrade(port: string, headers: Record<string, string>): Promise<number | undefined> {
  const key = Buffer.alloc(16).toString("base64");
  const handshake = {
    connection: "upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": key,
  };
  return (await ask(port, "/v1/play", { ...handshake, ...headers })).status;
}

async function assetsOf(port: string): Promise<string[]> {
  const page = (await ask(port, "/")).body.toString();
  const links = [...page.matchAll(/(?:src|href)="([^"]*)"/g)].map((match) => match[1] ?? "");
  for (const link of links) assert.match(link, /^\.\/assets\//);
  const assets = new Set(links.map((link) => link.slice(1)));
  // A script names the files that it downloads, and each name ends with a hash.
  for (const path of assets) {
    const script = path.endsWith(".js") ? (await ask(port, path)).body.toString() : "";
    for (const [name] of script.matchAll(/[\w.-]+-[\w-]{8}\.(?:js|wasm)\b/g)) assets.add(`/assets/${name}`);
  }
  return [...assets];
}

test("the page is under 400 kB compressed, and the same when unpacked", async (t) => {
  const { port } = await serve(t);
  const assets = await assetsOf(port);
  for (const ending of [".js", ".wasm"]) assert.ok(assets.some((path) => path.endsWith(ending)));
  let total = 0;
  for (const path of ["/", ...assets]) {
    const [plain, packed] = [await ask(port, path), await ask(port, path, { "accept-encoding": "br, gzip" })];
    assert.deepEqual([plain.status, plain.headers["content-encoding"]], [200, undefined]);
    assert.deepEqual([packed.headers["content-encoding"], packed.headers.vary], ["gzip", "Accept-Encoding"]);
    assert.ok(gunzipSync(packed.body).equals(plain.body));
    assert.equal(packed.headers["x-content-type-options"], "nosniff");
    assert.equal(packed.headers["cache-control"], path === "/" ? "no-cache" : "public, max-age=31536000, immutable");
    // Only a world with a controller downloads these, as browser_controllers.test.ts checks.
    if (!engineFiles.test(path)) total += packed.body.length;
  }
  t.diagnostic(`${total} bytes`);
  assert.ok(total <= 400_000);
});

test("the page allows nothing inline and nothing from elsewhere", async (t) => {
  const { headers } = await ask((await serve(t)).port, "/?name=ada");
  assert.equal(headers["content-type"], "text/html; charset=utf-8");
  assert.equal(
    headers["content-security-policy"],
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; " +
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  );
});

test("gzip goes only to a client that accepts it", async (t) => {
  const { port } = await serve(t);
  const cases = {
    GZIP: true,
    "deflate , gzip ; q=0.5": true,
    "*": true,
    "gzip;q=0": false,
    "*, gzip;q=0.000": false,
    "br, *;q=0": false,
    identity: false,
    gzipped: false,
    "": false,
  };
  for (const [accepted, packed] of Object.entries(cases)) {
    const { headers } = await ask(port, "/", { "accept-encoding": accepted });
    assert.equal(headers["content-encoding"] === "gzip", packed, accepted);
  }
});

test("an unchanged page is not sent again, and HEAD has no body", async (t) => {
  const { port } = await serve(t);
  const { headers, body } = await ask(port, "/");
  const tag = headers.etag ?? assert.fail("there is no ETag");
  for (const held of [tag, `W/${tag}`, `"other", ${tag}`, "*"]) {
    const again = await ask(port, "/", { "if-none-match": held });
    assert.deepEqual([again.status, again.body.length, again.headers.etag], [304, 0, tag]);
  }
  assert.equal((await ask(port, "/", { "if-none-match": '"other"' })).status, 200);
  assert.equal((await ask(port, "/", { "if-none-match": tag, "accept-encoding": "gzip" })).status, 200);
  const head = await ask(port, "/", {}, "HEAD");
  assert.deepEqual([head.body.length, head.headers["content-length"]], [0, String(body.length)]);
});

test("an unknown path is 404, whatever file it might name", async (t) => {
  const { port, worldFile } = await serve(t, { world: 'name = "private"' });
  for (const path of [
    "/nothing",
    "/assets/",
    "/assets/../",
    worldFile,
    `/assets/../..${worldFile}`,
    `/%2e%2e${worldFile}`,
  ]) {
    assert.equal((await ask(port, path)).status, 404, path);
  }
});

test("a WebSocket is let in from the server's own origin, or from none", async (t) => {
  const { port } = await serve(t);
  assert.equal(await upgrade(port, {}), 101);
  const cases: [origin: string, host: string, status: number][] = [
    [`http://127.0.0.1:${port}`, `127.0.0.1:${port}`, 101],
    ["https://Game.example", "game.example", 101],
    ["https://game.example", "game.example:443", 101],
    ["http://[::1]:7777", "[::1]:7777", 101],
    ["https://other.example", "game.example", 403],
    ["https://game.example.other.example", "game.example", 403],
    ["http://game.example:8000", "game.example:7777", 403],
    ["http://game.example", "game.example:443", 403],
    ["null", "game.example", 403],
    ["game.example", "game.example", 403],
  ];
  for (const [origin, host, status] of cases) assert.equal(await upgrade(port, { origin, host }), status, origin);
});

test("--allow-origin and its variable let more origins in", async (t) => {
  const [one, two] = ["https://One.example:443/", "http://two.example:3000"];
  for (const settings of [
    { options: ["--allow-origin", one, "--allow-origin", two] },
    { env: { HELIPAD_ALLOW_ORIGIN: `${one}, ${two}` } },
  ]) {
    const { port } = await serve(t, settings);
    assert.equal(await upgrade(port, { origin: "https://one.example" }), 101);
    assert.equal(await upgrade(port, { origin: two }), 101);
    assert.equal(await upgrade(port, { origin: "http://one.example" }), 403);
    assert.equal(await upgrade(port, { origin: "http://two.example" }), 403);
  }
  const { port } = await serve(t, { options: ["--allow-origin", "*"] });
  assert.equal(await upgrade(port, { origin: "null" }), 101);
});

test("an --allow-origin that could never match is refused at the start", () => {
  for (const origin of ["game.example", "https://game.example/play", "https://*.example", "https://", "://x"]) {
    const { status, stderr } = spawnSync(serverProgram, ["serve", "--port", "0", "--allow-origin", origin], {
      timeout: 60_000,
    });
    assert.equal(status, 2, origin);
    assert.match(stderr.toString(), /--allow-origin.*https:\/\/example\.com/);
  }
});
