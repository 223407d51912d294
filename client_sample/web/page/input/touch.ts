import { clamp } from "../../library/math.ts";
import { element } from "../dom.ts";
import { screenCode } from "./bindings.ts";
import { neutralAxes, type InputHandler, type InputSource } from "./controls.ts";

const stickRadius = 44; // pixels
const maxTapDistance = 8;
const radiansPerPixel = 0.006;

interface Finger {
  isStick: boolean;
  startX: number;
  startY: number;
  x: number;
  y: number;
}

/**
 * A finger that comes down on the left half is a stick, and one on the right turns the camera, or in a side view jumps.
 */
export function touch(canvas: HTMLCanvasElement, handler: InputHandler): InputSource {
  const fingers = new Map<number, Finger>();
  const knob = element("knob");
  let axes = neutralAxes;

  const readStick = () => {
    const finger = [...fingers.values()].find(({ isStick }) => isStick);
    const [x, y] = finger ? [finger.x - finger.startX, finger.y - finger.startY] : [0, 0];
    const full = Math.max(stickRadius, Math.hypot(x, y));
    axes = { ...neutralAxes, right: x / full, forward: -y / full };
    // A thumb that runs along should neither grab each ladder nor drop from a ledge.
    if (handler.isSideView && Math.abs(y) < Math.abs(x) * 0.6)
      axes = { ...neutralAxes, right: clamp(x / stickRadius, -1, 1) };
    knob.style.translate = `${axes.right * stickRadius}px ${-axes.forward * stickRadius}px`;
  };

  canvas.addEventListener("pointerdown", ({ pointerType, pointerId, clientX: x, clientY: y }) => {
    if (pointerType === "mouse") return;
    handler.onDeviceUsed("touch");
    fingers.set(pointerId, { isStick: x < innerWidth / 2, startX: x, startY: y, x, y });
    if (handler.isSideView && x >= innerWidth / 2) handler.onAction("jump");
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    if (!finger.isStick) handler.turn((finger.x - x) * radiansPerPixel, (finger.y - y) * radiansPerPixel);
    [finger.x, finger.y] = [x, y];
    readStick();
    handler.onAxesChanged();
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, ({ pointerId }) => {
      const finger = fingers.get(pointerId);
      if (!finger) return;
      fingers.delete(pointerId);
      readStick();
      handler.onAxesChanged();
      if (Math.hypot(finger.x - finger.startX, finger.y - finger.startY) < maxTapDistance)
        handler.pick(finger.x, finger.y);
    });
  }

  return {
    read: () => axes,
    held: () =>
      handler.isSideView && [...fingers.values()].some(({ isStick }) => !isStick) ? [screenCode("jump")] : [],
    release() {
      fingers.clear();
      readStick();
    },
  };
}
