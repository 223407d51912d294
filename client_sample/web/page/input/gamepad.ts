import { padCode } from "./bindings.ts";
import { neutralAxes, type InputAction, type InputHandler, type InputSource } from "./controls.ts";

// Buttons of the standard layout: A, B, X, Y, LB and Back.
const actions = new Map<number, InputAction>([
  [0, "jump"],
  [1, "interact"],
  [2, "board"],
  [3, "spectate"],
  [4, "grab"],
  [8, "debug"],
]);
const [rightBumper, leftTrigger, rightTrigger, rightStick] = [5, 6, 7, 11];
const [padUp, padDown, padLeft, padRight] = [12, 13, 14, 15];
const deadZone = 0.15;

// In steps, so that a trembling thumb does not send an input on every frame.
function axisValue(value = 0): number {
  const live = Math.max(0, Math.abs(value) - deadZone) / (1 - deadZone);
  return (Math.sign(value) * Math.round(live * 32)) / 32;
}

/** A gamepad sends no events, so `poll` it on every frame. */
export function gamepad(handler: InputHandler): InputSource & { poll(): void } {
  let pressed = new Set<number>();
  let axes = neutralAxes;
  return {
    poll() {
      // Some browsers have no gamepads for a page without TLS.
      const pads = "getGamepads" in navigator && document.hasFocus() ? navigator.getGamepads() : [];
      const pad = pads.find((candidate) => candidate?.mapping === "standard");
      const [sticks, buttons] = [pad?.axes ?? [], pad?.buttons ?? []];
      const buttonAxis = (plus: number, minus: number) =>
        axisValue(buttons[plus]?.value) - axisValue(buttons[minus]?.value);
      axes = {
        right: axisValue(sticks[0]) + buttonAxis(padRight, padLeft),
        forward: buttonAxis(padUp, padDown) - axisValue(sticks[1]),
        rise: buttonAxis(rightTrigger, leftTrigger),
        turnLeft: -axisValue(sticks[2]),
        tiltUp: -axisValue(sticks[3]),
        use: Number(buttons[rightBumper]?.pressed ?? false),
        lookDown: Number(buttons[rightStick]?.pressed ?? false),
      };
      const before = pressed;
      pressed = new Set([...buttons.keys()].filter((index) => buttons[index]?.pressed));
      if (pressed.size > 0 || Object.values(axes).some(Boolean)) handler.onDeviceUsed("gamepad");
      for (const [index, action] of actions) if (pressed.has(index) && !before.has(index)) handler.onAction(action);
    },
    read: () => axes,
    held: () => [...pressed].map(padCode),
    release() {
      axes = neutralAxes;
      pressed.clear();
    },
  };
}
