// Installs the locked packages, and generates the protocol's types, helipad.h's bindings and the controllers' prelude,
// each only if it has changed. It writes nowhere but node_modules, which every build directory shares.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { bindingsOf } from "./c_bindings.ts";

process.chdir(`${import.meta.dirname}/..`);
const generated = "node_modules/.generated";

function writeIfChanged(file: string, content: string, before?: () => void): void {
  if (existsSync(file) && content === readFileSync(file, "utf8")) return;
  before?.();
  writeFileSync(file, content);
}

function whenChanged(source: string, copy: string, step: () => void): void {
  writeIfChanged(copy, readFileSync(source, "utf8"), step);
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

const { code, types } = bindingsOf(readFileSync("../../core/client/helipad.h", "utf8"));
writeIfChanged(`${generated}/helipad_h.js`, code);
writeIfChanged(`${generated}/helipad_h.d.ts`, types);

const readPrelude = (file: string) => readFileSync(`../../core/controller/prelude/${file}`, "utf8");
const prelude = readPrelude("order.txt").trim().split(/\s+/).map(readPrelude);
writeIfChanged(`${generated}/controller_prelude.js`, `export const prelude = ${JSON.stringify(prelude)};\n`);
writeIfChanged(`${generated}/controller_prelude.d.ts`, "export const prelude: string[];\n");
