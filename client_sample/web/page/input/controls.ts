import { clamp } from "../../library/math.ts";

export type Device = "keyboard" | "touch" | "gamepad";
export type Action = "jump" | "board" | "interact" | "grab" | "debug" | "spectate";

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
}

export const atRest: Readonly<Axes> = { right: 0, forward: 0, rise: 0, turnLeft: 0, tiltUp: 0, use: 0 };

/** What every device reports to. */
export interface Controls {
  used(device: Device): void;
  act(action: Action): void;
  /** In a side view the camera cannot be turned. */
  readonly isSideOn: boolean;
  /** In radians. */
  turn(left: number, up: number): void;
  zoom(factor: number): void;
  /** An axis has changed, which should not wait for the next frame. */
  moved(): void;
  /** A click or a tap, in CSS pixels. Returns whether it was taken. */
  pick(x: number, y: number): boolean;
}

export interface Source {
  read(): Axes;
  release(): void;
}

export function combined(sources: readonly Source[]): Axes {
  const sum = { ...atRest };
  for (const axes of sources.map((source) => source.read())) {
    for (const axis of Object.keys(sum) as (keyof Axes)[]) sum[axis] = clamp(sum[axis] + axes[axis], -1, 1);
  }
  return sum;
}

/** Where the camera cannot turn, the arrows and the right stick steer too. */
export const sideOn = (axes: Axes): Axes => ({
  ...axes,
  right: clamp(axes.right - axes.turnLeft, -1, 1),
  forward: clamp(axes.forward + axes.tiltUp, -1, 1),
  turnLeft: 0,
  tiltUp: 0,
});
