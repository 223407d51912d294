import type { Client, Entity } from "../library/index.ts";
import { attitude, clamp, rotate, scale, shortest, up, yawOf } from "../library/math.ts";
import type { CameraRig } from "./camera_rig.ts";
import type { Axes } from "./input/controls.ts";
import type { Situation } from "./situation.ts";

// Radians.
const strafingRoll = 0.35;
const bankPerTurn = 0.25;
const leanPerSpeed = 0.04;
const steepestBraking = 0.12;

const climbDamping = 1.2; // a second
const quickRotor = 4; // a power_filter_factor

// In steps, so that what barely changes is not sent.
const stepped = (value: number) => Math.round(value * 100) / 100 + 0;

/** The server's helicopter sinks when it tilts and coasts almost for ever, so hands off, the page hovers it. */
function fly(client: Client, vehicle: Entity, axes: Axes, rig: CameraRig): void {
  const { power = 0, powerFilterFactor = 0 } = vehicle.description.dynamics?.helicopter ?? {};
  // Less for a slow rotor, which would swing, and not at all on a deck.
  const firmness = vehicle.carrier === 0 ? Math.min(1, powerFilterFactor / quickRotor) : 0;
  const drift = scale(rotate(attitude(-rig.yaw), vehicle.velocity), firmness);
  const braking = (speed: number) => clamp(speed * leanPerSpeed, -steepestBraking, steepestBraking);

  const bank = clamp(shortest(rig.yaw - yawOf(vehicle.rotation)), -1, 1) * bankPerTurn;
  const roll = bank + (axes.right === 0 ? braking(drift.x) : -axes.right * strafingRoll);
  client.look(attitude(rig.yaw, rig.pitch + stepped(braking(-drift.z)), stepped(roll)));

  const upright = Math.max(rotate(vehicle.rotation, up).y, 0.5);
  const lostLift = -(client.welcome?.gravity ?? 0) * (1 / upright - 1);
  const trim = lostLift - (axes.forward === 0 ? drift.y * climbDamping : 0);
  client.steer(
    0,
    stepped(clamp(axes.forward + (power > 0 ? trim / power : 0), -1, 1)),
    undefined,
    vehicle.description.scripted ? axes.rise : 0,
  );
}

/** Turns the controls into the steer and the camera that the player's role calls for. The client thins them. */
export function drive(client: Client, { role, vehicle, held }: Situation, axes: Axes, rig: CameraRig): void {
  // What is held points along the camera.
  if (role === "driver" || (held && role !== "pilot")) client.look(attitude(rig.yaw, rig.pitch));
  if (role === "spectator") client.look(rig.pose.rotation, rig.position);
  else if (role === "pilot" && vehicle) fly(client, vehicle, axes, rig);
  else if (role === "driver") client.steer(axes.right, axes.forward, undefined, axes.rise);
  else if (role === "walker" && (axes.right !== 0 || axes.forward !== 0))
    client.steer(axes.right, axes.forward, rig.yaw);
  else client.steer(0, 0);
}

/** A hidden page gets no frames, so a correction that it held would never end. */
export function rest(client: Client, { role }: Situation, rig: CameraRig): void {
  if (role === "pilot" || role === "driver") client.look(attitude(rig.yaw));
  if (role !== "spectator") client.steer(0, 0);
}
