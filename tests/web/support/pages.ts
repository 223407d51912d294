import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import {
  chromium,
  type Browser,
  type BrowserContextOptions,
  type Page,
} from "../../../client_sample/web/tools/test_kit.ts";
import { until } from "./checks.ts";

const skipped = 77; // as CTest is told
const adminToken = "a".repeat(20);

export const adminOptions = ["--admin-token", adminToken];
export const phone = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

/** Without chromium on the PATH this ends the process: as skipped, or under CI as failed. */
export function launch(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) {
    console.error("There is no chromium on the PATH.");
    process.exit(process.env.CI ? 1 : skipped);
  }
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}

/** An empty tab, and the errors that its console gets. It draws few pixels, as there may be no GPU. */
export async function newTab(t: TestContext, browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    viewport: { width: 800, height: 500 },
    deviceScaleFactor: 0.4,
    ...options,
  });
  t.after(() => context.close());
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return { page, errors };
}

export const waitForText = (page: Page, selector: string, text: string | RegExp) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

/** The numbers in a row of the debug panel. */
export async function panelNumbers(page: Page, row: string): Promise<number[]> {
  const panel = (await page.locator("#inspector pre").allTextContents()).join("\n");
  const line = panel.split("\n").find((candidate) => candidate.startsWith(row));
  return (line?.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
}

export async function inspect(page: Page, name: string): Promise<void> {
  const value = await page
    .locator("#entities option", { hasText: `${name} #` })
    .first()
    .getAttribute("value");
  await page.locator("#entities").selectOption(value);
  await waitForText(page, "#state", name);
}

/** Waits until the debug panel has the inspected entity where the server has it. */
export async function matchesServer(page: Page, truth: () => number[] | undefined): Promise<void> {
  await until("the page agrees with the server", async () => {
    const [shown, expected] = [await panelNumbers(page, "position"), truth()];
    assert.ok(expected);
    return expected.every((value, axis) => Math.abs(value - (shown[axis] ?? NaN)) < 0.1);
  });
}

/** Toasts are brief, so the page itself keeps them. The function that it returns waits for one. */
export async function watchToasts(page: Page): Promise<(text: string) => Promise<unknown>> {
  const seen = await page.locator("#toasts").evaluateHandle((toasts) => {
    const texts: string[] = [];
    new MutationObserver(() => texts.push(...Array.from(toasts.children, (line) => line.textContent))).observe(toasts, {
      childList: true,
    });
    return texts;
  });
  return (text) => until(`a toast says "${text}"`, async () => (await seen.jsonValue()).includes(text));
}

/** For a server that has `adminOptions`. */
export async function callAdmin(
  server: { page: string },
  method: string,
  path: string,
  body?: object,
): Promise<string> {
  const headers = { authorization: `Bearer ${adminToken}` };
  const response = await fetch(`${server.page}v1/admin/${path}`, { method, headers, body: JSON.stringify(body) });
  assert.ok(response.ok);
  return response.text();
}

export const place = (server: { page: string }, room: string, name: string, position: number[]) =>
  callAdmin(server, "PUT", `rooms/${room}/entities/${name}/pose`, { position });
