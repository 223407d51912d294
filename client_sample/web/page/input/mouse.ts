import { neutralAxes, type InputHandler, type InputSource } from "./controls.ts";

const radiansPerPixel = 0.0028;
const maxClickDistance = 5; // pixels

/** A click captures the mouse. Dragging turns the camera too, for where that is not allowed or not wanted. */
export function mouse(canvas: HTMLCanvasElement, handler: InputHandler): InputSource {
  let clicking = false;
  let dragged: number | undefined;
  const captured = () => document.pointerLockElement === canvas;
  const capture = async () => {
    try {
      await canvas.requestPointerLock();
    } catch {
      // Browsers refuse for a moment after Escape.
    }
  };

  canvas.addEventListener("pointerdown", ({ pointerType, button }) => {
    if (pointerType !== "mouse") return;
    dragged = 0;
    clicking = button === 0 && (captured() || handler.isSideView);
    handler.onDeviceUsed("keyboard");
    handler.onAxesChanged();
  });
  addEventListener("pointermove", ({ pointerType, movementX, movementY, buttons }) => {
    if (pointerType !== "mouse") return;
    dragged = dragged === undefined || buttons === 0 ? undefined : dragged + Math.hypot(movementX, movementY);
    if (captured() && handler.isSideView) document.exitPointerLock();
    if (captured() || dragged !== undefined) handler.turn(-movementX * radiansPerPixel, -movementY * radiansPerPixel);
  });
  addEventListener("pointerup", ({ clientX, clientY }) => {
    const clicked = dragged !== undefined && dragged < maxClickDistance;
    [dragged, clicking] = [undefined, false];
    handler.onAxesChanged();
    if (clicked && !captured() && !handler.pick(clientX, clientY) && !handler.isSideView) void capture();
  });
  canvas.addEventListener("wheel", ({ deltaY }) => handler.zoom(1.1 ** Math.sign(deltaY)), { passive: true });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  return { read: () => neutralAxes, held: () => (clicking ? ["Click"] : []), release: () => void (clicking = false) };
}
