import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { promisify } from "node:util";
import { root } from "./support/checks.ts";
import { projectWithPackage, web } from "./support/packed_library.ts";
import { scratchFolder, serve, jsonClient } from "./support/real_server.ts";

const run = promisify(execFile);

/** The code block of the manual that starts with this file's name. */
function documented(file: string): string {
  const blocks = readFileSync(`${root}/docs/reference/web-client.md`, "utf8").split(/^```\w*\n/m);
  return blocks.find((block) => block.startsWith(`// ${file}`)) ?? assert.fail(`the manual has no ${file}`);
}

async function flies(t: TestContext, folder: string, file: string, name: string): Promise<void> {
  const server = await serve(t);
  const truth = await jsonClient(t, server.play);
  writeFileSync(`${folder}/${file}`, documented(file));
  const [{ stdout }] = await Promise.all([
    run(process.execPath, [file, server.play], { cwd: folder, timeout: 90_000 }),
    truth.waitFor(name, "is a pilot in the air", ({ seat, position }) => seat === 0 && position[1] > 8),
  ]);
  assert.match(stdout, /^reached 1\d\.\d m$/m);
}

test("the manual's bot flies with the packed library, in under 30 lines, and its types check", async (t) => {
  assert.ok(documented("bot.mjs").trimEnd().split("\n").length < 30);
  const project = projectWithPackage(t);
  await flies(t, project, "bot.mjs", "bot");
  const checks = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "nodenext", "--types", "node"];
  await run(`${web}/node_modules/.bin/tsc`, [...checks, "--typeRoots", `${web}/node_modules/@types`, "bot.mjs"], {
    cwd: project,
  });
});

test("the manual's plain JSON bot flies with nothing installed", async (t) => {
  await flies(t, scratchFolder(t), "plain.mjs", "plain");
});

test("the lock file names no place to download from", () => {
  assert.doesNotMatch(readFileSync(`${web}/package-lock.json`, "utf8"), /"resolved"|\.tgz/);
});
