// Compiles the library into dist/, for `npm pack`.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);
rmSync("dist", { recursive: true, force: true });
execFileSync("node_modules/.bin/tsc", ["--project", "tsconfig.package.json"], { stdio: "inherit" });
// The generated code takes the place of the module that points to it.
for (const ending of ["js", "d.ts"])
  copyFileSync(`node_modules/.generated/helipad_pb.${ending}`, `dist/wire.${ending}`);
copyFileSync("../../LICENSE", "dist/LICENSE");
