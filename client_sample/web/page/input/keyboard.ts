import type { InputAction, InputHandler, InputSource } from "./controls.ts";

// By position, so that WASD is ZQSD on a French keyboard.
const actions: Partial<Record<string, InputAction>> = {
  Space: "jump",
  KeyE: "board",
  KeyF: "interact",
  KeyQ: "grab",
  KeyG: "debug",
  KeyV: "spectate",
  KeyM: "menu",
};

function isForControl(target: EventTarget | null, code: string): boolean {
  if (target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return true;
  if (target instanceof HTMLSelectElement) return !/^(Key|Digit|Space|Shift)/.test(code);
  return target instanceof HTMLButtonElement && code === "Space";
}

export function keyboard(handler: InputHandler): InputSource {
  const down = new Set<string>();
  addEventListener("keydown", (event) => {
    const { target, code } = event;
    if (isForControl(target, code) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLSelectElement) {
      event.preventDefault(); // or a letter would choose from the list
      target.blur();
    }
    if (event.repeat) return;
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
      lookDown: Number(down.has("KeyB")),
    }),
    held: () => down,
    release: () => down.clear(),
  };
}
