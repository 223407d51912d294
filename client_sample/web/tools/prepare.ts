// Installs the locked packages and generates the protocol's types, each only if its source has changed. It writes
// nowhere but node_modules, which every build directory shares.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);
const generated = "node_modules/.generated";

function whenChanged(source: string, copy: string, step: () => void): void {
  const content = readFileSync(source);
  if (existsSync(copy) && content.equals(readFileSync(copy))) return;
  step();
  writeFileSync(copy, content);
}

whenChanged("package-lock.json", `${generated}/installed.json`, () => {
  execFileSync("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"], { stdio: ["ignore", 2, 2] });
  mkdirSync(generated);
  writeFileSync(`${generated}/package.json`, '{"type": "module"}\n');
});

whenChanged("../../protocol/helipad.proto", `${generated}/helipad.proto`, () => {
  const plugin = ["--plugin=node_modules/.bin/protoc-gen-es", `--es_out=${generated}`, "--es_opt=target=js+dts"];
  execFileSync("protoc", [...plugin, "--proto_path=../../protocol", "helipad.proto"], { stdio: "inherit" });
});
