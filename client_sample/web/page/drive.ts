import type { Client, Entity } from "../library/index.ts";
import { attitude, clamp, rotate, shortest, up, yawOf } from "../library/math.ts";
import type { CameraRig } from "./camera_rig.ts";
import type { Axes } from "./input/controls.ts";
import type { Situation } from "./situation.ts";

const strafingRoll = 0.35;
const bankPerTurn = 0.25;

// In steps, so that what barely changes is not sent.
const stepped = (value: number) => Math.round(value * 50) / 50 + 0;

/** The steer that makes up for the lift which a tilted rotor loses, so that a pilot keeps height hands off. */
function trim(vehicle: Entity, gravity: number): number {
  const power = vehicle.description.dynamics?.helicopter?.power ?? 0;
  const upright = Math.max(rotate(vehicle.rotation, up).y, 0.5);
  return power > 0 ? (-gravity * (1 / upright - 1)) / power : 0;
}

/** Turns the controls into the steer and the camera that the player's role calls for. The client thins them. */
export function drive(client: Client, { role, vehicle }: Situation, axes: Axes, rig: CameraRig): void {
  if (role === "spectator") {
    client.look(rig.pose.rotation, rig.position);
  } else if (role === "pilot" && vehicle) {
    const bank = clamp(shortest(rig.yaw - yawOf(vehicle.rotation)), -1, 1) * bankPerTurn;
    client.look(attitude(rig.yaw, rig.pitch, stepped(bank - axes.right * strafingRoll)));
    client.steer(0, stepped(clamp(axes.forward + trim(vehicle, client.welcome?.gravity ?? 0), -1, 1)));
  } else if (role === "walker" && (axes.right !== 0 || axes.forward !== 0)) {
    client.steer(axes.right, axes.forward, rig.yaw);
  } else {
    client.steer(0, 0);
  }
}
