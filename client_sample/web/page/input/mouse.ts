import type { Controls } from "./controls.ts";

const radiansAPixel = 0.0028;
const longestClick = 5; // pixels

/** A click captures the mouse. Dragging turns the camera too, for where that is not allowed or not wanted. */
export function mouse(canvas: HTMLCanvasElement, controls: Controls): void {
  let dragged: number | undefined;
  const captured = () => document.pointerLockElement === canvas;
  const capture = async () => {
    try {
      await canvas.requestPointerLock();
    } catch {
      // Browsers refuse for a moment after Escape.
    }
  };

  canvas.addEventListener("pointerdown", ({ pointerType }) => {
    if (pointerType !== "mouse") return;
    dragged = 0;
    controls.used("keyboard");
  });
  addEventListener("pointermove", ({ pointerType, movementX, movementY, buttons }) => {
    if (pointerType !== "mouse") return;
    dragged = dragged === undefined || buttons === 0 ? undefined : dragged + Math.hypot(movementX, movementY);
    if (captured() && controls.isSideOn) document.exitPointerLock();
    if (captured() || dragged !== undefined) controls.turn(-movementX * radiansAPixel, -movementY * radiansAPixel);
  });
  addEventListener("pointerup", ({ clientX, clientY }) => {
    const clicked = dragged !== undefined && dragged < longestClick;
    dragged = undefined;
    if (clicked && !captured() && !controls.pick(clientX, clientY) && !controls.isSideOn) void capture();
  });
  canvas.addEventListener("wheel", ({ deltaY }) => controls.zoom(1.1 ** Math.sign(deltaY)), { passive: true });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
