import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { root, until } from "./checks.ts";

export const serverProgram = process.env.HELIPAD_SERVER ?? `${root}/build/bin/helipad-server`;

export function scratchFolder(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "helipad-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

interface ServeOptions {
  /** Its text. Left out, the harbour. */
  world?: string;
  /** By file name, beside the world. */
  scripts?: Record<string, string>;
  options?: string[];
  env?: Record<string, string>;
}

/** A server on a free port of loopback, which stops with the test. */
export async function serve(t: TestContext, { world, scripts = {}, options = [], env }: ServeOptions = {}) {
  const worldFile = join(scratchFolder(t), "world.toml");
  if (world) writeFileSync(worldFile, world);
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(dirname(worldFile), name), text);
  const given = [
    ...(options.includes("--port") ? [] : ["--port", "0"]),
    ...(world ? ["--world", worldFile] : []),
    ...options,
  ];
  const child = spawn(serverProgram, ["serve", "--bind", "127.0.0.1", ...given], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  t.after(stop);

  let log = "";
  child.stderr.on("data", (text) => (log += String(text)));
  const port = await until("the server listens", () => {
    if (child.exitCode !== null) throw new Error(`the server has exited: ${log}`);
    return /listening on \S+:(\d+) /.exec(log)?.[1];
  });
  return { port, page: `http://127.0.0.1:${port}/`, play: `ws://127.0.0.1:${port}/v1/play`, worldFile, stop };
}

type Triple = [number, number, number];

export interface JsonEntity {
  id: number;
  name: string;
  kind: string;
  position: Triple;
  rotation: [...Triple, number];
  velocity: Triple;
  carrier?: number;
  seat?: number;
  stance?: string;
  height?: number;
  controller?: Record<string, number | boolean>;
  shared?: Record<string, unknown>;
}

export interface Snapshot {
  tick: number;
  entities: JsonEntity[];
}

/** A JSON client that shares no code with the library, and so gives independent answers. */
export async function jsonClient(t: TestContext, url: string, joining: object = { spectate: true }) {
  const socket = new WebSocket(url);
  const snapshots: Snapshot[] = [];
  let room = "";
  socket.onopen = () => socket.send(JSON.stringify({ join: joining }));
  socket.onmessage = ({ data }) => {
    const { snapshot, welcome } = JSON.parse(String(data)) as { snapshot?: Snapshot; welcome?: { room: string } };
    room = welcome?.room ?? room;
    if (snapshot && snapshots.push(snapshot) > 200) snapshots.shift();
  };
  t.after(() => socket.close());
  await until("the JSON client has a snapshot", () => snapshots.length);
  const find = (name: string) => snapshots.at(-1)?.entities.find((entity) => entity.name === name);
  return {
    snapshots,
    room,
    find,
    leave: () => socket.close(),
    /** Waits until the named entity is in view and passes the check. */
    waitFor: (name: string, doing: string, check: (entity: JsonEntity) => boolean = () => true) =>
      until(`${name} ${doing}`, () => {
        const entity = find(name);
        return entity && check(entity) ? entity : undefined;
      }),
  };
}
