import type { Client } from "../../library/index.ts";
import { makeElement } from "../dom.ts";
import { bindingsFor } from "../input/bindings.ts";
import type { Device } from "../input/controls.ts";
import { isHelicopter } from "../models.ts";
import type { PlayerContext, PlayerRole } from "../player_context.ts";

/** What the player can do, in this world and in their role. */
export type Abilities = Record<"jump" | "board" | "climb" | "drop" | "lookDown" | "extraAxis", boolean>;

/** What a control does, its keys on each device with a comma between them, and what it needs. */
type Row = Partial<Record<Device, string>> & { does: string; needs?: keyof Abilities };

const look: Row = { does: "Look", keyboard: "Mouse", gamepad: "Right stick", touch: "Right side" };
const jump: Row = { does: "Jump", keyboard: "Space", gamepad: "A", needs: "jump" };
const board: Row = { does: "Board", keyboard: "E", gamepad: "X", needs: "board" };
const leave: Row = { does: "Leave", keyboard: "E", gamepad: "X" };
const extraAxis: Row = { does: "Extra axis", keyboard: "Space,C", gamepad: "RT,LT", needs: "extraAxis" };
const move = (does: string): Row => ({ does, keyboard: "W,A,S,D", gamepad: "Left stick", touch: "Left side" });
const upAndDown = (does: string): Row => ({ does, keyboard: "W,S", gamepad: "Left stick ↕", touch: "Left ↕" });
const sideways = (does: string): Row => ({ does, keyboard: "A,D", gamepad: "Left stick ↔", touch: "Left ↔" });
const ladder: Row = { ...upAndDown("Climb a ladder"), needs: "climb" };

const flying: Row[] = [
  { does: "Steer; look down to go", keyboard: "Mouse", gamepad: "Right stick", touch: "Right side" },
  { does: "See the ground below", keyboard: "B", gamepad: "R3", needs: "lookDown" },
];

const help: Record<PlayerRole, Row[]> = {
  onFoot: [move("Walk"), look, jump, ladder, board],
  pilot: [upAndDown("Climb, descend"), ...flying, sideways("Slide"), leave],
  driver: [move("Steer"), look, extraAxis, leave],
  passenger: [look, leave],
  spectator: [move("Roam"), look, { does: "Up, down", keyboard: "Space,C", gamepad: "RT,LT" }],
};

const sideHelp: Record<PlayerRole, Row[]> = {
  onFoot: [
    sideways("Run"),
    { ...jump, touch: "Right side" },
    ladder,
    { does: "Drop through a ledge", keyboard: "S + Space", gamepad: "Down + A", touch: "Down + Jump", needs: "drop" },
    board,
  ],
  pilot: [upAndDown("Climb, descend"), sideways("Fly left, right"), leave],
  driver: [move("Steer"), extraAxis, leave],
  passenger: [leave],
  spectator: [move("Roam"), { does: "Zoom", keyboard: "Wheel" }],
};

/** Of the level, only what is in view counts. */
export function abilitiesOf(
  { welcome, terrain }: Client,
  { scene, role, vehicle, wall, me }: PlayerContext,
): Abilities {
  const things = Array.from(scene.values(), ({ description }) => description);
  const tiles = [...terrain.layers.values()].flatMap((layer) => layer.tiles);
  const { controller, jumpSpeed = 0 } = welcome?.character ?? {};
  const jump = role === "onFoot" && (controller !== undefined || jumpSpeed > 0);
  return {
    jump,
    board: things.some(({ seats }) => seats.length > 0),
    climb: [...things, ...tiles].some(({ climbable }) => climbable),
    drop: jump && [...things, ...tiles.flatMap(({ polygons }) => polygons)].some(({ oneWay }) => oneWay),
    lookDown: !wall && vehicle !== undefined && isHelicopter(vehicle),
    extraAxis: me?.seat === 0 && vehicle?.description.scripted === true,
  };
}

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

function rowsFor({ role, vehicle, wall }: PlayerContext): Row[] {
  if (wall) return sideHelp[role];
  const isCaptured = document.pointerLockElement !== null;
  const mouse = isCaptured ? { does: "Free the mouse", keyboard: "Esc" } : { does: "Capture mouse", keyboard: "Click" };
  // A script or a controller flies it from the same inputs, and the page does not hover it.
  const isFlown = role === "driver" && vehicle !== undefined && isHelicopter(vehicle);
  return [...(isFlown ? [upAndDown("More lift, less lift; it coasts"), ...flying, leave] : help[role]), mouse];
}

export function helpFor(device: Device, context: PlayerContext, abilities: Abilities): HTMLElement[] {
  const own = ownBindings(device, context.buttons).map(({ button, key }) => ({
    does: captionOf(button),
    [device]: key,
  }));
  return [...rowsFor(context), ...own].flatMap((row: Row) => {
    const keys = row[device];
    if (keys === undefined || (row.needs && !abilities[row.needs])) return [];
    const [line, term] = [makeElement("div"), makeElement("dt")];
    term.append(...keys.split(",").map((key) => makeElement("kbd", key)));
    line.append(term, makeElement("dd", row.does));
    return [line];
  });
}
