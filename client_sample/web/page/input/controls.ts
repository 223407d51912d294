import { clamp } from "../../library/math.ts";

export type Device = "keyboard" | "touch" | "gamepad";
export type InputAction = "jump" | "board" | "interact" | "grab" | "debug" | "spectate" | "menu";

/** What a device holds, each from -1 to 1. */
export interface Axes {
  right: number;
  forward: number;
  /** For a spectator, and a scripted vehicle's additional axis. */
  rise: number;
  turnLeft: number;
  tiltUp: number;
  /** 1 while the button of a held item is down. */
  use: number;
  /** 1 while a pilot looks at the ground below. */
  lookDown: number;
}

export const neutralAxes: Readonly<Axes> = {
  right: 0,
  forward: 0,
  rise: 0,
  turnLeft: 0,
  tiltUp: 0,
  use: 0,
  lookDown: 0,
};

/** Receives the events of every input device. */
export interface InputHandler {
  onDeviceUsed(device: Device): void;
  onAction(action: InputAction): void;
  /** In a side view the camera cannot be turned. */
  readonly isSideView: boolean;
  /** In radians. */
  turn(left: number, up: number): void;
  zoom(factor: number): void;
  /** An axis has changed, which should not wait for the next frame. */
  onAxesChanged(): void;
  /** A click or a tap, in CSS pixels. Returns whether it was taken. */
  pick(x: number, y: number): boolean;
}

export interface InputSource {
  read(): Axes;
  /** The codes of the keys and buttons that are down, for a controller's bindings. */
  held(): Iterable<string>;
  release(): void;
}

export function combineAxes(sources: readonly InputSource[]): Axes {
  const sum = { ...neutralAxes };
  for (const axes of sources.map((source) => source.read())) {
    for (const axis of Object.keys(sum) as (keyof Axes)[]) sum[axis] = clamp(sum[axis] + axes[axis], -1, 1);
  }
  return sum;
}

/** Where the camera cannot turn, the arrows and the right stick steer too. */
export const sideViewAxes = (axes: Axes): Axes => ({
  ...axes,
  right: clamp(axes.right - axes.turnLeft, -1, 1),
  forward: clamp(axes.forward + axes.tiltUp, -1, 1),
  turnLeft: 0,
  tiltUp: 0,
});
