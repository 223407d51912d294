// Runs the code of the manual's recipes, and of its page about scripts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test, type TestContext } from "node:test";
import { assertNear, root } from "./support/checks.ts";
import { scratchFolder, serverProgram, type JsonEntity } from "./support/real_server.ts";

/** Writes each block that names its file in its first line. The blocks of one file are joined. */
function filesOf(t: TestContext, page: string): string {
  const files = new Map<string, string>();
  const blocks = readFileSync(`${root}/docs/${page}`, "utf8").matchAll(
    /^```\w*\n(?:#|\/\/) (\w+\.[\w.]+)(.*)\n([^]*?)^```/gm,
  );
  for (const [, name = "", note, code = ""] of blocks)
    files.set(name, note ? code + (files.get(name) ?? "") : (files.get(name) ?? "") + code);
  const folder = scratchFolder(t);
  for (const [name, code] of files) writeFileSync(`${folder}/${name}`, code);
  return folder;
}

function play(cwd: string, ticks: number, inputs: object[]) {
  const joins = ["ada", "bob"].map((name) => ({ tick: 0, player: name, join: { name } }));
  writeFileSync(`${cwd}/inputs`, [...joins, ...inputs].map((line) => JSON.stringify(line)).join("\n"));
  const options = ["simulate", "--world", "world.toml", "--inputs", "inputs", "--ticks", String(ticks)];
  const { stdout, stderr } = spawnSync(serverProgram, options, { cwd, encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(stderr, "");
  const lines = stdout.trim().split("\n");
  const at = (tick: number, name: string) =>
    (JSON.parse(lines[tick] ?? "") as { entities: JsonEntity[] }).entities.find((entity) => entity.name === name);
  return { stdout, at };
}

const put = (tick: number, entity: string, position: number[]) => ({ tick, place: { entity, position } });

test("the recipes make teams, heal, open a door and chat", (t) => {
  const { stdout, at } = play(filesOf(t, "guides/recipes.md"), 240, [
    put(1, "bob", [0, 0, -5]),
    { tick: 30, player: "ada", buttons: { held: ["fire"] } },
    { tick: 30, player: "ada", send_to: { type: "say", arg: "Sorry" } },
    put(40, "bob", [5, 0, 0]),
    put(40, "ada", [-6, 0, -2]),
    { tick: 40, player: "ada", steer: { y: 1 } },
  ]);
  assert.deepEqual(at(39, "bob")?.shared, { color: "#3a86ff", health: 75, team: "blue" });
  assert.equal(at(45, "bob")?.shared?.health, 100);
  assert.match(stdout, /ada: Sorry/);
  assertNear(at(110, "door")?.position[1], 3.75, 0.2);
  assertNear(at(240, "door")?.position[1], 1.25, 0.05);
  assert.ok((at(240, "ada")?.position[2] ?? 0) < -14);
});

test("the recipe for testing passes", (t) => {
  const env = { PATH: [dirname(serverProgram), process.env.PATH].join(delimiter) };
  const cwd = filesOf(t, "guides/recipes.md");
  const { status, stdout } = spawnSync(process.execPath, ["rules.test.mjs"], { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, stdout);
  assert.match(stdout, /pass 1/);
});

test("the crane, the gatepost and the finish line of the scripts' page work", (t) => {
  const { stdout, at } = play(filesOf(t, "reference/scripts.md"), 180, [
    put(1, "ada", [-10, 0, -6]),
    put(1, "bob", [16, 0, 8]),
    ...["ada", "bob"].map((player) => ({ tick: 10, player, interact: {} })),
    put(20, "ada", [0, 0, -20]),
  ]);
  const [x = 0, y = 0, z = 0] = at(180, "ball")?.position ?? [];
  assert.ok(Math.hypot(x + 10, y - 3, z + 8) < 1.6);
  assertNear(at(180, "bar")?.position[1], 3.5, 1e-3);
  assert.match(stdout, /ada has finished/);
});
