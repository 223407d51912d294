import { element } from "../dom.ts";
import { neutralAxes, type InputHandler, type InputSource } from "./controls.ts";

/** The buttons on the screen that count for as long as they are held. */
export function heldButtons(handler: InputHandler): InputSource {
  const down = new Set<string>();
  for (const id of ["use", "raise", "lower"]) {
    element(id).addEventListener("pointerdown", (event) => {
      event.preventDefault(); // or it would take the focus, and Space with it
      down.add(id);
      handler.onAxesChanged();
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      element(id).addEventListener(type, () => {
        if (down.delete(id)) handler.onAxesChanged();
      });
    }
  }
  const level = (id: string) => Number(down.has(id));
  return {
    read: () => ({ ...neutralAxes, use: level("use"), rise: level("raise") - level("lower") }),
    release: () => down.clear(),
  };
}
