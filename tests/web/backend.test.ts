// The real server and a backend of the test's own, on loopback.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test, type TestContext } from "node:test";
import { connect, type ClientOptions } from "../../client_sample/web/library/index.ts";
import { until } from "./support/checks.ts";
import { scratchFolder, serve } from "./support/real_server.ts";

const game = {
  world: 'name = "game"\nscript = "game.js"\ngravity = 0',
  scripts: {
    "game.js": `
      const tell = (type, arg) => helipad.players().forEach((player) => player.send(type, arg));
      $.onReceive((request) => $.callExternal(request, request), { player: true });
      $.onExternalCallEnd((response, meta, error) => tell(meta, response ?? error));
      helipad.onJoin((player) => player.send("rank", player.claims?.rank));
      helipad.onAdminMessage(tell);`,
  },
};

const replies: Record<string, (response: http.ServerResponse) => void> = {
  good: (response) => response.end('{"response": "héllo"}'),
  slow: () => undefined,
  broken: (response) => response.writeHead(500).end('{"response": "no"}'),
  moved: (response) => response.writeHead(307, { location: "/other" }).end(),
  nonsense: (response) => response.end("<html>"),
  nested: (response) => response.end("[".repeat(60_000)),
  large: (response) => response.end(JSON.stringify({ response: "x".repeat(70_000) })),
  cut: (response) => response.destroy(),
};

async function backend(t: TestContext, tls?: https.ServerOptions) {
  const requests: { url?: string; secret?: string }[] = [];
  const answer: http.RequestListener = (request, response) => {
    requests.push({ url: request.url, secret: request.headers.authorization });
    void text(request).then((body) => replies[(JSON.parse(body) as { request: string }).request]?.(response));
  };
  const server = (tls ? https.createServer(tls, answer) : http.createServer(answer)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return {
    requests,
    stop,
    url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
  };
}

async function play(t: TestContext, options: string[], env?: Record<string, string>, joining?: ClientOptions) {
  const server = await serve(t, { ...game, options, env });
  const client = await connect(server.play, joining ?? {});
  t.after(() => client.leave());
  const heard = new Map<string, unknown>();
  client.listen((message) => {
    const event = message.case === "event" ? message.value.body : undefined;
    if (event?.case === "scriptMessage") heard.set(event.value.type, event.value.arg);
  });
  const hear = async (type: string) => await until(`${type} is heard`, () => heard.get(type) as string);
  const call = (request: string) => (heard.delete(request), client.sendTo(0, request), hear(request));
  return { server, client, hear, call };
}

test("a call brings the reply, or an error that says what the backend did", async (t) => {
  const { url, requests, stop } = await backend(t);
  const { call } = await play(t, ["--backend", url, "--backend-secret", "sesame", "--backend-timeout", "2"]);
  assert.equal(await call("good"), "héllo");
  assert.deepEqual(requests, [{ url: "/hook", secret: "Bearer sesame" }]);
  const errors = { broken: /500/, moved: /307/, nonsense: /JSON/, nested: /JSON/, slow: /within 2 s/, large: /65536/ };
  for (const [request, error] of Object.entries({ ...errors, cut: /could not be reached/ }))
    assert.match(await call(request), error);
  assert.ok(requests.every((request) => request.url === "/hook"));
  stop();
  assert.match(await call("good"), /could not be reached/);
});

test("the world goes on while the backend is silent", async (t) => {
  const { url, requests, stop } = await backend(t);
  const { call, client } = await play(t, ["--backend", url, "--backend-timeout", "15"]);
  const slow = call("slow");
  await until("the call has arrived", () => requests.length);
  const tick = client.stats.snapshotTick;
  assert.equal(await call("good"), "héllo");
  await until("ticks have passed", () => client.stats.snapshotTick > tick + 10);
  stop();
  assert.match(await slow, /could not be reached/);
});

test("an empty room can ask its backend before it admits anyone", async (t) => {
  const rules = `helipad.onJoinRequest(() => { $.callExternal("good"); return $.state.answered ?? "Try again"; });
    $.onExternalCallEnd((response) => { $.state.answered = response !== null; });`;
  const options = ["--backend", (await backend(t)).url];
  const server = await serve(t, { world: game.world, scripts: { "game.js": rules }, options });
  await assert.rejects(connect(server.play, {}), /Try again/);
  await (await until("a join is admitted", () => connect(server.play, {}).catch(() => undefined))).leave();
});

test("HTTPS needs a certificate that is trusted, and for that address", async (t) => {
  for (const [name, trusted, expected] of [
    ["IP:127.0.0.1", true, /héllo/],
    ["IP:127.0.0.1", false, /certificate/],
    ["DNS:backend.example", true, /certificate/],
  ] as const) {
    const folder = scratchFolder(t);
    const request = "req -x509 -newkey ed25519 -nodes -subj /CN=backend -keyout key -out cert -addext".split(" ");
    execFileSync("openssl", [...request, `subjectAltName=${name}`], { cwd: folder, stdio: "ignore" });
    const [key, cert] = [readFileSync(`${folder}/key`), readFileSync(`${folder}/cert`)];
    const { url } = await backend(t, { key, cert });
    const { call } = await play(t, ["--backend", url], trusted ? { SSL_CERT_FILE: `${folder}/cert` } : {});
    assert.match(await call("good"), expected);
  }
});

test("a token's claims and the admin's messages reach the script", async (t) => {
  const [secret, admin] = ["s".repeat(40), "a".repeat(40)];
  const claims = { sub: "ada", rank: "captain", exp: Math.floor(Date.now() / 1000) + 600 };
  const body = [{ alg: "HS256" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
  const token = [...body, createHmac("sha256", secret).update(body.join(".")).digest("base64url")].join(".");
  const { server, hear } = await play(t, [], { HELIPAD_TOKEN_KEY: secret, HELIPAD_ADMIN_TOKEN: admin }, { token });
  assert.equal(await hear("rank"), "captain");

  const post = async (message: object) => {
    const options = { method: "POST", headers: { authorization: `Bearer ${admin}` }, body: JSON.stringify(message) };
    return (await fetch(`${server.page}v1/admin/rooms/game/messages`, options)).status;
  };
  assert.deepEqual([await post({ arg: 1 }), await post({ type: "news", arg: "Closing soon" })], [400, 202]);
  assert.equal(await hear("news"), "Closing soon");
});
