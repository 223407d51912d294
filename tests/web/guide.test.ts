// Runs the code of the manual's pages about controllers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { assertNear, root } from "./support/checks.ts";
import { simulate } from "./support/simulate.ts";

const blocksOf = (page: string) =>
  Array.from(readFileSync(`${root}/docs/${page}`, "utf8").matchAll(/^```\w*\n([^]*?)^```/gm), ([, code = ""]) => code);

const guide = blocksOf("guides/movement.md");
const versionsOf = (file: string) => guide.filter((block) => block.split("\n")[0]?.endsWith(` ${file}`));
const [[world = ""], [rules = ""]] = [versionsOf("world.toml"), versionsOf("game.js")];
const [walks = "", jumps = "", jumpsTwice = "", sprints = ""] = versionsOf("move.js");

const play = (t: TestContext, move: string, ticks: number, inputs: [number, object][], game = "") =>
  simulate(t, { "world.toml": world, "game.js": game, "move.js": move }, ticks, inputs);

test("an empty file gets the message that the guide shows", (t) => {
  const shown = guide.find((block) => block.startsWith("move.js:")) ?? assert.fail();
  assert.ok(play(t, "", 1, []).log.includes(shown));
});

test("the guide's character walks, then jumps once, and then twice", (t) => {
  const presses = [10, 34, 58].map((tick): [number, object] => [tick, { jump: {} }]);
  for (const [move, height] of [
    [walks, 0],
    [jumps, 1.6],
    [jumpsTwice, 3.2],
  ] as const) {
    const { ada, log } = play(t, move, 150, [[0, { steer: { y: 1 } }], ...presses]);
    assert.equal(log, "");
    assertNear(ada.at(-1)?.velocity[2], -6, 0.01);
    assertNear(Math.max(...ada.map(({ position }) => position[1])), height, 0.15);
  }
});

test("the guide's sprint lasts two seconds, and the ledge refills it", (t) => {
  const towardsLedge = { steer: { x: 0.25, y: 0.25 } };
  const { ada, log } = play(
    t,
    sprints,
    460,
    [
      [0, { buttons: { held: ["sprint"] } }],
      [0, { steer: { x: -0.05 } }],
      [130, towardsLedge],
      [370, { jump: {} }],
      [394, { jump: {} }],
    ],
    rules,
  );
  const speedAt = (tick: number) => Math.abs(ada[tick]?.velocity[0] ?? NaN);
  assert.equal(log, "");
  assertNear(speedAt(110), 0.05 * 12, 0.01);
  assertNear(speedAt(125), 0.05 * 6, 0.01);
  assertNear(ada.at(-1)?.position[1], 2.5, 0.01);
  assertNear(speedAt(458), 0.25 * 12, 0.01);
});

test("the reference's controller crouches, and its rules run", (t) => {
  const [, crouches = "", hints = "", shoots = ""] = blocksOf("reference/controllers.md");
  const crouched = play(t, crouches, 10, [[1, { buttons: { held: ["crouch"] } }]]);
  assert.deepEqual([crouched.log, crouched.ada.at(-1)?.height], ["", 1]);
  const shooter = readFileSync(`${root}/server/worlds/controllers/shooter.js`, "utf8");
  for (const game of [hints, shoots]) {
    const { ada, log } = play(t, shooter, 10, [[1, { buttons: { held: ["sprint", "fire"] } }]], game);
    assert.deepEqual([log, ada.length], ["", 10]);
  }
});
