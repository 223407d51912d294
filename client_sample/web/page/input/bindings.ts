// Gives keys to a controller's buttons, whose names are the game's own.

export interface Binding {
  button: string;
  /** What the help calls its key, and its button on a gamepad. There may be too few for all. */
  keyboard?: string;
  gamepad?: string;
  /** As InputSource.held() gives them. */
  codes: string[];
}

// The names that have a usual key. The others take the keys that are left, in order.
const usualKeys = new Map(
  Object.entries({
    Space: ["jump", "brake", "handbrake"],
    Shift: ["sprint", "run", "dash", "boost"],
    C: ["crouch", "duck", "slide"],
    Click: ["fire", "shoot", "attack"],
  }).flatMap(([key, names]) => names.map((name) => [name, key] as const)),
);
const spareKeys = ["Shift", ..."CXZ1234567890".split("")];
// By their numbers in the standard layout.
const padButtons = [
  ["A", 0],
  ["RT", 7],
  ["LT", 6],
  ["L3", 10],
  ["R3", 11],
] as const;

function codesOf(key: string): string[] {
  if (key === "Shift") return ["ShiftLeft", "ShiftRight"];
  return [key.length > 1 ? key : /\d/.test(key) ? `Digit${key}` : `Key${key}`];
}

export const padCode = (index: number): string => `Pad${index}`;
export const screenCode = (button: string): string => `Screen ${button}`;

/** The first button is "jump". Few vehicles use it, so a brake may share its key. */
export function bindingsFor(buttons: readonly string[]): Binding[] {
  const usual = buttons.map((button) => usualKeys.get(button));
  const spare = spareKeys.filter((key) => !usual.includes(key));
  return buttons.map((button, index) => {
    const key = usual[index];
    const keyboard = key !== undefined && (index === 0 || usual.indexOf(key, 1) === index) ? key : spare.shift();
    const pad = padButtons[index];
    const codes = [screenCode(button), ...(keyboard ? codesOf(keyboard) : []), ...(pad ? [padCode(pad[1])] : [])];
    return { button, keyboard, gamepad: pad?.[0], codes };
  });
}
