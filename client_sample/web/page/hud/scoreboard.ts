import type { JsonValue } from "@bufbuild/protobuf";
import type { PublicState, SharedState } from "../../library/index.ts";
import { element, makeElement, setText } from "../dom.ts";

const maxItems = 8;

/** On one line, without quotes or brackets. */
export function formatValue(value: JsonValue | undefined): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(formatValue).filter(Boolean).join(" ");
  return sorted(Object.entries(value)).map(formatValue).join(", ");
}

// The wire keeps no order of keys.
const sorted = (entries: [string, JsonValue][]) => entries.sort(([a], [b]) => (a < b ? -1 : 1));

// The last of a list's cells stands at the right.
function row(item: JsonValue): HTMLElement {
  const cells = Array.isArray(item) && item.length > 1 ? [item.slice(0, -1), item.at(-1)] : [item];
  const line = makeElement("p");
  line.append(...cells.map((cell, index) => makeElement(index === 0 ? "span" : "b", formatValue(cell))));
  return line;
}

function rowsOf([key, value]: [string, JsonValue]): HTMLElement[] {
  if (typeof value !== "object" || value === null) return [row([key, value])];
  const items = Array.isArray(value) ? value : sorted(Object.entries(value));
  return items.length === 0 ? [] : [makeElement("small", key), ...items.slice(0, maxItems).map(row)];
}

// These keys are shown in other ways.
const unlisted = ["banner", "goal", "target", "view", "color", "label"];

/** Shows the public state, and the shared state of the world and of the player: `banner`, `goal`, and a list. */
export class Scoreboard {
  #shown: unknown[] = [];

  update(state: PublicState, ofWorld: SharedState, own: SharedState | undefined): void {
    const sources = [state, ofWorld, own];
    if (sources.every((source, index) => source === this.#shown[index])) return;
    this.#shown = sources;
    const groups = [[...state], Object.entries(ofWorld), Object.entries(own ?? {})] as [string, JsonValue][][];
    const all = new Map(groups.flat());
    for (const key of ["banner", "goal"]) setText(element(key), formatValue(all.get(key)));
    // The player's own come first, where a small screen has room for them.
    const listed = groups
      .reverse()
      .flatMap(sorted)
      .filter(([key]) => !unlisted.includes(key));
    element("board").replaceChildren(...listed.flatMap(rowsOf));
  }
}
