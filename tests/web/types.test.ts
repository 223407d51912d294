// Holds helipad.d.ts to the members that scripts and controllers really have.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { test } from "node:test";
import { ts } from "../../client_sample/web/tools/test_kit.ts";
import { root } from "./support/checks.ts";
import { simulate } from "./support/simulate.ts";

const declarations = `${root}/server/script/helipad.d.ts`;
const shipped = globSync(`${root}/server/worlds/controllers/*.js`);
const options = {
  checkJs: true,
  allowJs: true,
  strict: true,
  noImplicitAny: false,
  types: [],
  lib: ["lib.es2023.d.ts"],
};
const program = ts.createProgram([declarations, ...shipped], { ...options, noEmit: true });
const checker = program.getTypeChecker();

/** The members of a type, or of a constant such as `helipad`. */
function declared(name: string): string[] {
  const symbol =
    checker.resolveName(name, undefined, ts.SymbolFlags.All, false) ?? assert.fail(`${name} is not declared`);
  const isType = (symbol.flags & ts.SymbolFlags.Type) !== 0;
  const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  return type
    .getProperties()
    .map((member) => member.name)
    .sort();
}

const world = `
script = "game.js"
[[spawn_point]]
position = [0, 1, 0]
[[entity]]
name = "floor"
shape = { type = "box", size = [60, 1, 60] }
script = "floor.js"
[[entity]]
name = "crate"
kind = "crate"
position = [-9, 1, -9]
[[path]]
name = "route"
points = [{ position = [0, 9, 0] }, { position = [9, 9, 0] }]
[[spawner]]
name = "gulls"
path = "route"
interval = 99
speed = [1, 2]
entity = { name = "gull" }
[[plane]]
name = "map"
[[tile_layer]]
name = "tiles"
plane = "map"
rows = ["#"]
legend."#" = { name = "grass" }
`;

test("a script's objects have the declared members, and no others", (t) => {
  const objects = {
    Vector2: "new Vector2()",
    Vector3: "new Vector3()",
    Quaternion: "new Quaternion()",
    ClusterScript: "$",
    helipad: "helipad",
    ItemHandle: "$.itemHandle",
    PlayerHandle: "player",
    Inspection: "helipad.inspect(player)",
    RaycastResult: "$.raycast(new Vector3(9, 5, 9), new Vector3(0, -1, 0))",
    Path: 'helipad.path("route")',
    Spawner: 'helipad.spawner("gulls")',
    Tiles: 'helipad.tiles("tiles")',
    Cell: 'helipad.tiles("tiles").get(0, 0)',
    Joint: 'helipad.createJoint("rope", { type: "rope", b: helipad.find("crate") })',
    Timer: "helipad.after(1, () => {})",
    SeenWorld: "helipad.asSeenBy(player)",
  };
  const script = `
    const membersOf = (object) => object === null || object === Object.prototype ? []
      : [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))];
    helipad.onJoin((player) => {
      ${Object.entries(objects)
        .map(([name, code]) => `$.log("${name}=" + membersOf(${code}));`)
        .join("")}
    });`;
  const { log } = simulate(t, { "world.toml": world, "game.js": "", "floor.js": script }, 3);
  const isLanguage = (member: string) => ["constructor", "toString", "toJSON"].includes(member);
  for (const name of Object.keys(objects)) {
    const real = new RegExp(` ${name}=(\\S+)`).exec(log)?.[1]?.split(",") ?? assert.fail(log);
    assert.deepEqual(
      [name, ...new Set(real.filter((member) => !isLanguage(member)).sort())],
      [name, ...declared(name).filter((member) => !isLanguage(member))],
    );
  }
});

test("a controller's arguments have the declared members, and no others", (t) => {
  const character = '[character]\ncontroller = "move.js"';
  const vehicle = '[[entity]]\nname = "car"\nkind = "crate"\nposition = [9, 2, 9]\ncontroller = "move.js"';
  for (const [name, table, code] of [
    ["CharacterBody", character, "body"],
    ["VehicleBody", vehicle, "body"],
    ["ControllerInput", character, "input"],
    ["ControllerHit", character, "body.raycast(new Vector3(9, 5, 9), new Vector3(0, -1, 0))"],
  ] as const) {
    const move = `export default { step(body, input) { throw new Error("members=" + Object.keys(${code})); } };`;
    const { log } = simulate(t, { "world.toml": world + table, "game.js": "", "floor.js": "", "move.js": move }, 3);
    assert.deepEqual(/members=(\S+)/.exec(log)?.[1]?.split(",").sort(), declared(name), log);
  }
});

test("the shipped controllers pass the type checker", () => {
  assert.equal(shipped.length, 5);
  const problems = ts
    .getPreEmitDiagnostics(program)
    .map(({ file, messageText }) => `${file?.fileName ?? ""}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  assert.deepEqual(problems, []);
});
