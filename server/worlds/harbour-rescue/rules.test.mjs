// Tests of the rules, through `helipad-server simulate`. Run them with `node --test rules.test.mjs`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

const server = process.env.HELIPAD_SERVER ?? "helipad-server";
const tickRate = 60;

/** Each input is a time in seconds and a line of the inputs file. Returns a function that gives the world at a time. */
function simulate(seconds, inputs) {
  const folder = mkdtempSync(`${tmpdir()}/rescue-`);
  const lines = inputs.toSorted(([a], [b]) => a - b).map(([time, line]) => ({ tick: time * tickRate, ...line }));
  writeFileSync(`${folder}/inputs`, lines.map((line) => JSON.stringify(line)).join("\n"));
  const options = ["--world", `${import.meta.dirname}/world.toml`, "--inputs", `${folder}/inputs`];
  const span = ["--ticks", seconds * tickRate, "--every", tickRate / 2];
  const run = spawnSync(server, ["simulate", ...options, ...span], { encoding: "utf8", maxBuffer: 1e8 });
  rmSync(folder, { recursive: true });
  assert.equal(run.status, 0, run.stderr);
  assert.doesNotMatch(run.stderr, /threw|warning/);
  const frames = run.stdout.trim().split("\n").map(JSON.parse);
  return (time) => {
    const { entities, public_state: shown, messages } = frames[time * 2];
    return { shown, said: JSON.stringify(messages), ...Object.fromEntries(entities.map((one) => [one.name, one])) };
  };
}

const put = (time, entity, position) => [time, { place: { entity, position } }];
const send = (time, player, message) => [time, { player, ...message }];
const fire = (time, player) => [
  send(time, player, { buttons: { held: ["fire"] } }),
  send(time + 0.5, player, { buttons: { held: [] } }),
];
const joins = ["ada", "bob"].map((name) => send(0, name, { join: { name } }));
const ready = (time) => [put(time, "ada", [-1, 2, 34]), put(time, "bob", [1, 2, 34])];
// ada is red and bob is blue. Play has begun by the fifth second.
const match = [...joins, ...ready(1)];
const adaFlies = [put(5, "ada", [-24, 2, 26]), send(5.5, "ada", { ride: {} })];
const scoreOf = ({ shown }) => Object.fromEntries(shown.score);

test("the match starts when most players are ready, and vehicles wait for it", () => {
  const at = simulate(9, [...joins, put(1, "ada", [0, 2, 34]), ...ready(4), ...adaFlies]);
  assert.match(at(1).shown.banner, /green circle/);
  assert.match(at(3).shown.banner, /Waiting for 1 more/);
  assert.match(at(6).said, /Wait for the match/);
  assert.deepEqual([at(9).ada.shared.team, at(9).bob.shared.team], ["red", "blue"]);
  assert.equal(at(9).shown.time, "2:59");
});

test("a helicopter hooks a crate, and its winch lowers it onto the ship for three points", () => {
  const at = simulate(16, [
    ...match,
    ...adaFlies,
    put(6, "red helicopter", [0, 9, -10]),
    put(8, "crate 2", [0, 7.5, -35]),
    put(8, "red helicopter", [0, 12, -35]),
  ]);
  assert.match(at(6.5).said, /Hooked/);
  assert.ok(at(7.5)["crate 2"].position[1] > 3.5);
  assert.deepEqual(scoreOf(at(11)), { red: 3, blue: 0 });
  assert.ok(Math.hypot(at(16)["crate 2"].position[0], at(16)["crate 2"].position[2] + 11) < 0.1);
});

test("a truck tows a crate over the drawbridge, and one at a base is a point", () => {
  const at = simulate(16, [
    ...match,
    put(5, "ada", [-12, 2, 26]),
    send(5.5, "ada", { ride: {} }),
    [6, { place: { entity: "red truck", position: [0, 2.8, -7.5], rotation: [0, 1, 0, 0] } }],
    send(6.5, "ada", { steer: { y: 0.6 } }),
    send(10.5, "ada", { steer: { y: 0 } }),
    put(15, "crate 1", [-18, 2.5, 32]),
  ]);
  assert.ok(at(14)["crate 2"].position[2] > 14 && at(14)["crate 2"].position[1] > 2);
  assert.deepEqual(scoreOf(at(16)), { red: 1, blue: 0 });
});

test("the other team's vehicles are refused", () => {
  const at = simulate(7, [...match, put(5, "bob", [-24, 2, 26]), send(5.5, "bob", { ride: {} })]);
  assert.match(at(6).said, /other team/);
});

test("a guard chases an intruder and knocks her out, and her base heals her", () => {
  const at = simulate(20, [
    ...match,
    put(5, "ada", [6, 2, -3]),
    put(5, "bob", [-6, 2, -25]),
    put(9, "bob", [18, 2, 32]),
  ]);
  assert.ok(at(9).bob.shared.health < 100);
  assert.equal(at(20).bob.shared.health, 100);
  assert.ok(at(20).ada.position[2] > 25);
});

test("the gun stuns and hurts the other team, and makes its helicopter drop a crate", () => {
  const at = simulate(10, [
    ...match,
    put(5, "ada", [0, 2, 20]),
    put(5, "bob", [0, 2, 30]),
    ...fire(6, "bob"),
    send(6, "ada", { steer: { x: 1 } }),
  ]);
  assert.equal(at(7).ada.shared.health, 75);
  assert.ok(Math.abs(at(6.5).ada.position[0]) < 0.2 && at(8).ada.position[0] > 3);

  const flight = [...adaFlies, put(6, "crate 1", [-22, 2.5, 22]), put(6, "bob", [-22, 2, 40])];
  assert.match(simulate(8, [...match, ...flight, ...fire(7, "bob")])(7.5).said, /drop the crate/);
});

test("nobody is hit at their own base", () => {
  const at = simulate(7, [...match, put(5, "ada", [-18, 2, 32]), put(5, "bob", [-18, 2, 42]), ...fire(6, "bob")]);
  assert.doesNotMatch(at(6.5).said, /Hit by/);
});

test("a crate that sinks with its carrier goes back to the island", () => {
  const at = simulate(9, [
    ...match,
    put(5, "ada", [0, 2, -9]),
    send(5.5, "ada", { grab: {} }),
    put(6, "ada", [12, 2, 7]),
  ]);
  assert.equal(at(6)["crate 2"].carrier, at(6).ada.id);
  assert.ok(at(9).ada.position[2] > 14 && at(9)["crate 2"].position[2] < -10);
});

test("the teams are evened out at the start", () => {
  const cy = [send(0.5, "cy", { join: { name: "cy" } }), send(1, "bob", { leave: {} }), put(2, "cy", [0, 2, 33])];
  const at = simulate(4, [...joins, ...cy, put(2, "ada", [0, 2, 34])]);
  assert.deepEqual([at(1).cy.shared.team, at(4).cy.shared.team], ["red", "blue"]);
});

test("the drawbridge rises for the ship, and comes down behind it", () => {
  const at = simulate(100, joins);
  const seconds = Array.from({ length: 100 }, (_, second) => at(second));
  const passing = seconds.filter(({ ship }) => ship.position[2] > 0 && Math.abs(ship.position[0]) < 14);
  assert.ok(passing.length > 0 && passing.every(({ drawbridge }) => drawbridge.position[1] > 8));
  assert.ok(at(100).drawbridge.position[1] < 1.85);
});

test("the clock ends the match, and the circle starts a rematch", () => {
  const at = simulate(195, [...match, put(6, "crate 1", [18, 2.5, 32]), ...ready(190)]);
  assert.match(at(186).shown.banner, /The blue team wins 1 to 0/);
  assert.deepEqual(scoreOf(at(195)), { red: 0, blue: 0 });
  assert.match(at(195).shown.banner, /Get crates/);
});
