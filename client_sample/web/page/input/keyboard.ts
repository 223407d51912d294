import type { InputAction, InputHandler, InputSource } from "./controls.ts";

// By position, so that WASD is ZQSD on a French keyboard.
const actions: Partial<Record<string, InputAction>> = {
  Space: "jump",
  KeyE: "board",
  KeyF: "interact",
  KeyQ: "grab",
  KeyG: "debug",
  KeyV: "spectate",
};

export function keyboard(handler: InputHandler): InputSource {
  const down = new Set<string>();
  addEventListener("keydown", (event) => {
    const { target, code } = event;
    const typing = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const pressing = target instanceof HTMLButtonElement && code === "Space";
    if (typing || pressing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    down.add(code);
    handler.onDeviceUsed("keyboard");
    const action = actions[code];
    if (action) handler.onAction(action);
    handler.onAxesChanged();
  });
  addEventListener("keyup", ({ code, key }) => {
    // macOS reports no release of a key while Command is down.
    if (key === "Meta") down.clear();
    down.delete(code);
    handler.onAxesChanged();
  });

  const axis = (plus: string, minus: string) => Number(down.has(plus)) - Number(down.has(minus));
  return {
    read: () => ({
      right: axis("KeyD", "KeyA"),
      forward: axis("KeyW", "KeyS"),
      rise: axis("Space", "KeyC"),
      turnLeft: axis("ArrowLeft", "ArrowRight"),
      tiltUp: axis("ArrowUp", "ArrowDown"),
      use: Number(down.has("KeyR")),
    }),
    held: () => down,
    release: () => down.clear(),
  };
}
