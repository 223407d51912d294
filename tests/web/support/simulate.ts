import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { scratchFolder, serverProgram, type JsonEntity } from "./real_server.ts";

/** Runs `world.toml` among these files, with a player named ada. Each input is a tick and her message. */
export function simulate(
  t: TestContext,
  files: Record<string, string>,
  ticks: number,
  inputs: [number, object][] = [],
) {
  const cwd = scratchFolder(t);
  const lines = [[0, { join: {} }] as const, ...inputs].map(([tick, body]) =>
    JSON.stringify({ tick, player: "ada", ...body }),
  );
  for (const [name, text] of Object.entries({ ...files, inputs: lines.join("\n") }))
    writeFileSync(`${cwd}/${name}`, text);
  const options = ["simulate", "--world", "world.toml", "--inputs", "inputs", "--ticks", String(ticks)];
  const { stdout, stderr } = spawnSync(serverProgram, options, { cwd, encoding: "utf8" });
  const frames = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as { entities: JsonEntity[] });
  /** In each tick from 1 on. */
  const ada = frames.flatMap(({ entities }) => entities.filter(({ kind }) => kind === "character"));
  return { ada, log: stderr };
}
