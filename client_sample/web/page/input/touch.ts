import { clamp } from "../../library/math.ts";
import { element } from "../dom.ts";
import { atRest, type Controls, type Source } from "./controls.ts";

const stickRadius = 44; // pixels
const longestTap = 8;
const radiansAPixel = 0.006;

interface Finger {
  isStick: boolean;
  startX: number;
  startY: number;
  x: number;
  y: number;
}

/** A finger that comes down on the left half is a stick, and one on the right turns the camera, or in a side view jumps. */
export function touch(canvas: HTMLCanvasElement, controls: Controls): Source {
  const fingers = new Map<number, Finger>();
  const knob = element("knob");
  let axes = atRest;

  const readStick = () => {
    const finger = [...fingers.values()].find(({ isStick }) => isStick);
    const [x, y] = finger ? [finger.x - finger.startX, finger.y - finger.startY] : [0, 0];
    const full = Math.max(stickRadius, Math.hypot(x, y));
    axes = { ...atRest, right: x / full, forward: -y / full };
    // A thumb that runs along should neither grab each ladder nor drop from a ledge.
    if (controls.isSideOn && Math.abs(y) < Math.abs(x) * 0.6)
      axes = { ...atRest, right: clamp(x / stickRadius, -1, 1) };
    knob.style.translate = `${axes.right * stickRadius}px ${-axes.forward * stickRadius}px`;
  };

  canvas.addEventListener("pointerdown", ({ pointerType, pointerId, clientX: x, clientY: y }) => {
    if (pointerType === "mouse") return;
    controls.used("touch");
    fingers.set(pointerId, { isStick: x < innerWidth / 2, startX: x, startY: y, x, y });
    if (controls.isSideOn && x >= innerWidth / 2) controls.act("jump");
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    if (!finger.isStick) controls.turn((finger.x - x) * radiansAPixel, (finger.y - y) * radiansAPixel);
    [finger.x, finger.y] = [x, y];
    readStick();
    controls.moved();
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, ({ pointerId }) => {
      const finger = fingers.get(pointerId);
      if (!finger) return;
      fingers.delete(pointerId);
      readStick();
      controls.moved();
      if (Math.hypot(finger.x - finger.startX, finger.y - finger.startY) < longestTap)
        controls.pick(finger.x, finger.y);
    });
  }

  return {
    read: () => axes,
    release() {
      fingers.clear();
      readStick();
    },
  };
}
