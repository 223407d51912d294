// Compiles the library into dist/, for `npm pack`.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);
const generated = "node_modules/.generated";
rmSync("dist", { recursive: true, force: true });
execFileSync("node_modules/.bin/tsc", ["--project", "tsconfig.package.json"], { stdio: "inherit" });
// The generated code takes the place of the modules that point to it.
for (const name of ["controller_prelude", "helipad_h", "helipad_pb"]) {
  for (const file of [`${name}.js`, `${name}.d.ts`]) copyFileSync(`${generated}/${file}`, `dist/generated/${file}`);
}
// Inside the JavaScript, the module needs no bundler's help, and `start` need not wait for it.
writeFileSync(
  "dist/generated/helipad_wasm.js",
  `import { base64Decode } from "@bufbuild/protobuf/wire";
export function compiledCore() {
  return new WebAssembly.Module(base64Decode("${readFileSync(`${generated}/helipad.wasm`, "base64")}"));
}
`,
);
copyFileSync("../../LICENSE", "dist/LICENSE");
cpSync(`${generated}/licenses`, "dist/licenses", { recursive: true });
