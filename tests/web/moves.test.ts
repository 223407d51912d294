// Scripts move players between the rooms of the real server.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { connect } from "../../client_sample/web/library/index.ts";
import { until } from "./support/checks.ts";
import { scratchFolder, serve } from "./support/real_server.ts";

const rules = `
  $.onReceive((type, place) => helipad.movePlayers(helipad.players(), place), { player: true });
  helipad.onJoin((player) => { player.shared.brought = helipad.inspect(player).data; });
  helipad.onMoveFailed((player, reason) => { player.shared.stayed = reason; });`;

async function twoPlayers(t: TestContext) {
  const folder = scratchFolder(t);
  writeFileSync(`${folder}/rules.js`, rules);
  const worlds = { lobby: "", arena: "tick_rate = 30", closet: "max_players = 1" };
  const options = Object.entries(worlds).flatMap(([name, keys]) => {
    const floor = `[[entity]]\nname = "${name} floor"\nshape = { size = [400, 1, 400] }\nposition = [0, -0.5, 0]`;
    writeFileSync(`${folder}/${name}.toml`, `name = "${name}"\nscript = "rules.js"\n${keys}\n${floor}`);
    return ["--world", `${folder}/${name}.toml`];
  });
  const server = await serve(t, { options: [...options, "--max-rooms", "8"] });
  const join = (name: string) => connect(server.play, { name, room: "lobby" });
  const [ada, bob] = [await join("ada"), await join("bob")];
  t.after(() => Promise.all([ada.leave(), bob.leave()]));
  return { ada, bob };
}

test("players move to a new room and back on their connections, and play on", async (t) => {
  const { ada, bob } = await twoPlayers(t);
  for (const [world, place] of [
    ["arena", { world: "arena", data: "arena" }],
    ["lobby", { room: "lobby", data: "lobby" }],
  ] as const) {
    ada.sendTo(0, "move", place);
    await until("both have arrived", () => [ada, bob].every((one) => one.latest()?.shared.brought === world));
    assert.deepEqual([ada.welcome?.world, ada.welcome?.room], [world, bob.welcome?.room]);
    ada.steer(1, 0);
    await until("bob sees ada walk", () => (bob.latest(ada.welcome?.entity)?.position.x ?? 0) > 3);
    ada.steer(0, 0);
    const names = [...ada.scene().values()].map(({ name }) => name);
    assert.deepEqual(names.sort(), ["ada", "bob", `${world} floor`].sort());
  }
  assert.equal(ada.stats.resumes + bob.stats.resumes, 0);
});

test("a move that cannot be made leaves everyone where they were", async (t) => {
  const { ada, bob } = await twoPlayers(t);
  for (const [place, reason] of [
    [{ room: "closet" }, "too few"],
    [{ room: "attic" }, "no room"],
    [{ world: "moon" }, "moon"],
  ] as const) {
    ada.sendTo(0, "move", place);
    await until(`it fails with ${reason}`, () => (bob.latest()?.shared.stayed as string | undefined)?.includes(reason));
  }
  assert.deepEqual([ada.welcome?.room, ada.status, bob.status], ["lobby", "playing", "playing"]);
});
