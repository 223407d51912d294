import { element } from "../dom.ts";
import { atRest, type Controls, type Source } from "./controls.ts";

/** The buttons on the screen that count for as long as they are held. */
export function heldButtons(controls: Controls): Source {
  const down = new Set<string>();
  for (const id of ["use", "raise", "lower"]) {
    element(id).addEventListener("pointerdown", (event) => {
      event.preventDefault(); // or it would take the focus, and Space with it
      down.add(id);
      controls.moved();
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      element(id).addEventListener(type, () => {
        if (down.delete(id)) controls.moved();
      });
    }
  }
  const level = (id: string) => Number(down.has(id));
  return {
    read: () => ({ ...atRest, use: level("use"), rise: level("raise") - level("lower") }),
    release: () => down.clear(),
  };
}
