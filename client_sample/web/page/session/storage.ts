// A browser may refuse storage. The page then works, and remembers nothing.
type Area = "localStorage" | "sessionStorage";

const keyOf = (name: string) => `helipad ${name} ${location.pathname}`;

export function load(area: Area, name: string): unknown {
  try {
    return JSON.parse(window[area].getItem(keyOf(name)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined removes it. */
export function store(area: Area, name: string, value: unknown): void {
  try {
    if (value === undefined) window[area].removeItem(keyOf(name));
    else window[area].setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // See above.
  }
}
