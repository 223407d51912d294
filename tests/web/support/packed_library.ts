import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync } from "node:fs";
import type { TestContext } from "node:test";
import { root } from "./checks.ts";
import { scratchFolder } from "./real_server.ts";

export const web = `${root}/client_sample/web`;

/** A new project with the packed library and its dependencies in it, made without a registry. */
export function projectWithPackage(t: TestContext): string {
  const project = scratchFolder(t);
  execFileSync("npm", ["pack", "--ignore-scripts=false", "--loglevel=error", "--pack-destination", project], {
    cwd: web,
  });
  const [archive = ""] = readdirSync(project);
  const installed = `${project}/node_modules/helipad-client`;
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", archive, "-C", installed, "--strip-components=1"], { cwd: project });
  for (const name of ["@bufbuild/protobuf", "@jitl", "quickjs-emscripten-core"])
    cpSync(`${web}/node_modules/${name}`, `${project}/node_modules/${name}`, { recursive: true });
  return project;
}
