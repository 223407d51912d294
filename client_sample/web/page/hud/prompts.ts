import { element, setText } from "../dom.ts";
import type { Device } from "../input/controls.ts";
import { isHelicopter } from "../models.ts";
import type { PlayerContext } from "../player_context.ts";

/** The buttons' ids, with the action of each and its key on a keyboard and on a gamepad. */
export const promptButtons = [
  { id: "prompt", action: "board", keys: ["E", "X"] },
  { id: "interact", action: "interact", keys: ["F", "B"] },
  { id: "grab", action: "grab", keys: ["Q", "LB"] },
  { id: "use", action: undefined, keys: ["R", "RB"] }, // held, so it is read like an axis
] as const;

function captions({ toBoard, piloted, toInteractWith, toGrab, held }: PlayerContext) {
  const verb = toBoard && piloted.has(toBoard.id) ? "Ride in" : toBoard && isHelicopter(toBoard) ? "Fly" : "Board";
  return {
    prompt: toBoard && `${verb} ${toBoard.name}`,
    interact: toInteractWith && `Interact with ${toInteractWith.name}`,
    grab: held ? "Drop" : toGrab && `Grab ${toGrab.name}`,
    use: held && `Use ${held.name}`,
  };
}

/** A button for each thing that the player could do now. */
export function showPrompts(context: PlayerContext, device: Device): void {
  const all = captions(context);
  for (const { id, keys } of promptButtons) {
    element(id).hidden = all[id] === undefined;
    setText(element(`${id}-key`), keys[device === "gamepad" ? 1 : 0]);
    setText(element(`${id}-text`), all[id] ?? "");
  }
}
