import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

export const root = resolve(import.meta.dirname, "../../..");

export const readJson = (path: string): unknown => JSON.parse(readFileSync(resolve(root, path), "utf8"));

export function assertNear(actual: number | undefined, expected: number, tolerance: number, what = "the value"): void {
  assert.ok(
    Math.abs((actual ?? NaN) - expected) <= tolerance,
    `${what} is ${String(actual)}, not ${expected} ± ${tolerance}`,
  );
}

/** The deadline only ends a test that has failed: no test depends on speed. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  const deadline = Date.now() + 90_000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await setTimeout(40);
  }
}

/** The page's files that hold QuickJS. */
export const engineFiles = /\/assets\/(quickjs|emscripten|ffi|module|chunk)[.-]/;
