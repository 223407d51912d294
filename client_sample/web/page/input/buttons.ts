import { screenCode } from "./bindings.ts";
import { neutralAxes, type InputHandler, type InputSource } from "./controls.ts";

/** The buttons on the screen that count for as long as they are held. Each has a `data-axis` or a `data-button`. */
export function heldButtons(handler: InputHandler): InputSource {
  const down = new Map<number, DOMStringMap>(); // by pointer
  addEventListener("pointerdown", (event) => {
    const button = event.target instanceof Element && event.target.closest<HTMLElement>("[data-axis], [data-button]");
    if (!button) return;
    event.preventDefault(); // or it would take the focus, and Space with it
    down.set(event.pointerId, button.dataset);
    handler.onAxesChanged();
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => {
      if (down.delete(pointerId)) handler.onAxesChanged();
    });
  }
  const level = (name: string) => Number([...down.values()].some(({ axis }) => axis === name));
  return {
    read: () => ({
      ...neutralAxes,
      use: level("use"),
      lookDown: level("lookDown"),
      rise: level("raise") - level("lower"),
    }),
    held: () => [...down.values()].flatMap(({ button }) => (button === undefined ? [] : screenCode(button))),
    release: () => down.clear(),
  };
}
