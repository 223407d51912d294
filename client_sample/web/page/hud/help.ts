import { makeElement } from "../dom.ts";
import { bindingsFor } from "../input/bindings.ts";
import type { Device } from "../input/controls.ts";
import type { PlayerContext, PlayerRole } from "../player_context.ts";

/** Keys, with a comma between them, and what they do. */
type Help = Record<string, string>;

const extraAxis = "Extra axis";

const help: Record<Device, Record<PlayerRole, Help>> = {
  keyboard: {
    onFoot: { "W,A,S,D": "Walk", "Click,Mouse": "Look", Space: "Jump", E: "Board" },
    pilot: { "W,S": "Climb, descend", Mouse: "Steer; look down to go", "A,D": "Slide", E: "Leave" },
    driver: { "W,A,S,D": "Steer", Mouse: "Look", "Space,C": extraAxis, E: "Leave" },
    passenger: { Mouse: "Look", E: "Leave" },
    spectator: { "W,A,S,D": "Roam", "Click,Mouse": "Look", "Space,C": "Up, down" },
  },
  gamepad: {
    onFoot: { "Left stick": "Walk", "Right stick": "Look", A: "Jump", X: "Board" },
    pilot: { "Left stick": "Climb, descend, slide", "Right stick": "Steer; look down to go", X: "Leave" },
    driver: { "Left stick": "Steer", "Right stick": "Look", "RT,LT": extraAxis, X: "Leave" },
    passenger: { "Right stick": "Look", X: "Leave" },
    spectator: { "Left stick": "Roam", "Right stick": "Look", "RT,LT": "Up, down" },
  },
  touch: {
    onFoot: { Left: "Walk", Right: "Drag to look" },
    pilot: { Left: "Climb", Right: "Steer; look down to go" },
    driver: { Left: "Steer", Right: "Drag to look" },
    passenger: { Right: "Drag to look" },
    spectator: { Left: "Roam", Right: "Drag to look" },
  },
};

const sideHelp: Record<Device, Record<PlayerRole, Help>> = {
  keyboard: {
    onFoot: { "A,D,←,→": "Run", "W,S,↑,↓": "Climb", Space: "Jump", "S,Space": "Drop through a ledge" },
    pilot: { "W,S,↑,↓": "Climb, descend", "A,D,←,→": "Fly left, right", E: "Leave" },
    driver: { "W,A,S,D": "Steer", "Space,C": extraAxis, E: "Leave" },
    passenger: { E: "Leave" },
    spectator: { "W,A,S,D": "Roam", Wheel: "Zoom" },
  },
  gamepad: {
    onFoot: { "Left stick,D-pad": "Run, climb", A: "Jump", "Down,A": "Drop through a ledge" },
    pilot: { "Left stick,D-pad": "Fly", X: "Leave" },
    driver: { "Left stick,D-pad": "Steer", "RT,LT": extraAxis, X: "Leave" },
    passenger: { X: "Leave" },
    spectator: { "Left stick,D-pad": "Roam" },
  },
  touch: {
    onFoot: { Left: "Run, climb", Right: "Jump", "Down,Jump": "Drop" },
    pilot: { Left: "Fly" },
    driver: { Left: "Steer" },
    passenger: { Leave: "Get out" },
    spectator: { Left: "Roam" },
  },
};

const captionOf = (button: string) => button.charAt(0).toUpperCase() + button.slice(1).replaceAll("_", " ");

// Jump is in the help already, and has a button of its own on a touch screen.
const ownBindings = (device: Device, buttons: readonly string[]) =>
  bindingsFor(buttons)
    .slice(1)
    .map((binding) => ({ button: binding.button, key: device === "touch" ? undefined : binding[device] }));

/** For a controller's buttons that have no key on the device. */
export function screenButtonsFor(device: Device, { buttons }: PlayerContext): HTMLElement[] {
  return ownBindings(device, buttons).flatMap(({ button, key }) => {
    if (key !== undefined) return [];
    const element = makeElement("button", captionOf(button));
    element.dataset.button = button;
    return element;
  });
}

export function helpFor(device: Device, { role, vehicle, wall, buttons }: PlayerContext): HTMLElement[] {
  const rows = Object.entries((wall ? sideHelp : help)[device][role]).filter(
    ([, effect]) => effect !== extraAxis || vehicle?.description.scripted,
  );
  for (const { button, key } of ownBindings(device, buttons))
    if (key !== undefined) rows.push([key, captionOf(button)]);
  return rows.flatMap(([keys, effect]) => {
    const term = makeElement("dt");
    term.append(...keys.split(",").map((key) => makeElement("kbd", key)));
    return [term, makeElement("dd", effect)];
  });
}
