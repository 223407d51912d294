import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "./support/checks.ts";

const pages = globSync(["*.md", "docs/**/*.md"], { cwd: root });

function proseOf(page: string): string {
  return readFileSync(join(root, page), "utf8").replace(/^ *```[^]*?^ *```/gm, "");
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, capture]) => capture ?? "");
}

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(page: string): string[] {
  return captures(proseOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string): { file: string; anchor: string | undefined }[] {
  return captures(proseOf(page), /\]\(([^):\s]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { file: path ? join(dirname(page), path) : page, anchor };
  });
}

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const broken = pages.flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !existsSync(join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ file, anchor }) => `${page}: ${file}#${anchor ?? ""}`),
  );
  assert.deepEqual(broken, []);
});

test("every source file or folder that the manual names exists", () => {
  const missing = pages
    .filter((page) => page !== "CHANGELOG.md")
    .flatMap((page) =>
      captures(proseOf(page), /`((?:core|protocol|server|client_sample|tests|tools)\/[a-z\d_./-]*)`/g)
        .filter((path) => !path.includes("node_modules") && !existsSync(join(root, path)))
        .map((path) => `${page}: ${path}`),
    );
  assert.deepEqual(missing, []);
});

test("the index lists every page", () => {
  const index = "docs/README.md";
  const listed = new Set([index, ...linksOf(index).map(({ file }) => file)]);
  assert.deepEqual(
    pages.filter((page) => page.startsWith("docs/") && !listed.has(page)),
    [],
  );
});
