// The WebAssembly core repeats the native core's trials on a bad network. It is given the same inputs and packets at
// the same times. If it also sends the same packets, then the server would have answered it alike, and so its results
// are those that it would have had in the trial itself.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { CoreClient } from "../../client_sample/web/library/core/core_client.ts";
import { loadEngine } from "../../client_sample/web/library/core/engine_imports.ts";
import { HELIPAD_COMMAND_SEND } from "../../client_sample/web/library/generated/helipad_h.ts";

type Line =
  | ["trial", kind: string, name: string]
  | ["opened"]
  | ["received" | "sent", base64: string]
  | ["press" | "release", button: string]
  | ["start" | "steer" | "look" | "jump" | "ride" | "frame", number[]];

const socket = 1;
const warmUpSeconds = 3;
const correctionLimits: Partial<Record<string, number>> = { movement: 0.001, landing: 0.05, controller: 0.02 };

function readTrials() {
  const seconds = process.env.HELIPAD_TRIAL_SECONDS ?? "40";
  const text = execFileSync(process.env.HELIPAD_NATIVE_TRACES ?? "", [seconds], {
    maxBuffer: 2 ** 29,
    encoding: "utf8",
  });
  const trials: { kind: string; name: string; lines: Line[] }[] = [];
  for (const json of text.trimEnd().split("\n")) {
    const line = JSON.parse(json) as Line;
    if (line[0] === "trial") trials.push({ kind: line[1], name: line[2], lines: [] });
    else trials.at(-1)?.lines.push(line);
  }
  return trials;
}

class Replay {
  readonly corrections: number[] = [];
  /** The coordinates of all entities, in each frame. */
  readonly frames: number[][] = [];
  /** In metres, from the native scene. */
  largestDifference = 0;
  readonly #core = new CoreClient({ name: "ada" });
  readonly #sentNatively: string[] = [];
  #start = 0;
  #checks = 0;

  constructor(lines: Line[]) {
    for (const line of lines) this.#play(line);
    this.#core.destroy();
  }

  #play(line: Line): void {
    const core = this.#core;
    const [x = 0, y = 0, z = 0, w = 0] = Array.isArray(line[1]) ? line[1] : [];
    if (line[0] === "start") core.update((this.#start = x));
    else if (line[0] === "opened") core.socketOpened(socket);
    else if (line[0] === "received") core.socketReceived(socket, Buffer.from(line[1], "base64"));
    else if (line[0] === "sent") this.#sentNatively.push(line[1]);
    else if (line[0] === "steer") core.steer(x, y, undefined, 0);
    else if (line[0] === "look") core.look({ x, y, z, w }, undefined);
    else if (line[0] === "press" || line[0] === "release") core.hold(line[1], line[0] === "press");
    else if (line[0] === "jump") core.jump();
    else if (line[0] === "ride") core.ride(0);
    else if (line[0] === "frame") this.#frame(x, line[1].slice(1));
  }

  #frame(now: number, native: number[]): void {
    const sent = this.#core.update(now).commands.filter(({ type }) => type === HELIPAD_COMMAND_SEND);
    assert.deepEqual(
      sent.map(({ packet }) => Buffer.from(packet).toString("base64")),
      this.#sentNatively.splice(0),
    );

    const drawn = this.#core.scene().flatMap(({ position }) => [position.x, position.y, position.z]);
    assert.equal(drawn.length, native.length);
    for (const [index, value] of drawn.entries())
      this.largestDifference = Math.max(this.largestDifference, Math.abs(value - (native[index] ?? NaN)));
    this.frames.push(drawn);

    const { corrections, lastCorrection } = this.#core.stats();
    if (corrections > this.#checks && now > this.#start + warmUpSeconds) this.corrections.push(lastCorrection);
    this.#checks = corrections;
  }
}

await loadEngine();
const trials = readTrials();
assert.ok(trials.length > 20);

for (const { kind, name, lines } of trials) {
  test(`${kind}: ${name}`, (t) => {
    const { corrections, frames, largestDifference } = new Replay(lines);
    const millimetres = (metres: number) => `${(1000 * metres).toPrecision(2)} mm`;
    t.diagnostic(`drawn within ${millimetres(largestDifference)} of the native core`);
    assert.ok(largestDifference < 0.001);

    const limit = correctionLimits[kind];
    if (limit !== undefined) {
      const percentile99 = corrections.toSorted((a, b) => a - b)[Math.ceil(0.99 * corrections.length) - 1] ?? NaN;
      t.diagnostic(`99% of ${corrections.length} corrections are within ${millimetres(percentile99)}`);
      assert.ok(corrections.length > 300 && percentile99 < limit);
    }
    if (kind === "response") {
      // The trial ends with the first frame that shows the key.
      assert.equal(
        lines.slice(lines.findIndex(([what]) => what === "steer")).filter(([what]) => what === "frame").length,
        1,
      );
      assert.notDeepEqual(frames.at(-1), frames.at(-2));
    }
  });
}
