import type { Client, Entity } from "../library/index.ts";
import {
  attitude,
  clamp,
  inverse,
  multiply,
  rotate,
  scale,
  shortest,
  turnBy,
  up,
  vec,
  yawOf,
  zero,
} from "../library/math.ts";
import type { Plane } from "../library/geometry/plane.ts";
import type { CameraRig } from "./camera_rig.ts";
import { bindingsFor } from "./input/bindings.ts";
import type { Axes } from "./input/controls.ts";
import type { PlayerContext } from "./player_context.ts";

// Radians.
const strafingRoll = 0.35;
const bankPerTurn = 0.25;
const leanPerSpeed = 0.04;
const maxBrakingTilt = 0.12;

const climbDamping = 1.2; // a second
const fastRotorFilterFactor = 4; // a power_filter_factor
const landedCollective = -0.5; // at zero it would weigh nothing, and float off its deck

// In steps, so that what barely changes is not sent.
const quantize = (value: number) => Math.round(value * 100) / 100 + 0;

/** The player's collective, plus the trim that holds the height. */
function collective(client: Client, vehicle: Entity, axes: Axes, climb: number): number {
  if (axes.forward === 0 && vehicle.carrier !== 0) return landedCollective;
  const power = vehicle.description.dynamics?.helicopter?.power ?? 0;
  const upright = Math.max(rotate(vehicle.rotation, up).y, 0.5);
  const lostLift = -(client.welcome?.gravity ?? 0) * (1 / upright - 1);
  const trim = lostLift - (axes.forward === 0 ? climb * climbDamping : 0);
  return quantize(clamp(axes.forward + (power > 0 ? trim / power : 0), -1, 1));
}

/** The server's helicopter sinks when it tilts and coasts almost for ever, so without input the page hovers it. */
function fly(client: Client, vehicle: Entity, axes: Axes, rig: CameraRig): void {
  const { powerFilterFactor = 0 } = vehicle.description.dynamics?.helicopter ?? {};
  // Less for a slow rotor, which would swing, and not at all on a deck.
  const brakingStrength = vehicle.carrier === 0 ? Math.min(1, powerFilterFactor / fastRotorFilterFactor) : 0;
  const drift = scale(rotate(attitude(-rig.yaw), vehicle.velocity), brakingStrength);
  const braking = (speed: number) => clamp(speed * leanPerSpeed, -maxBrakingTilt, maxBrakingTilt);

  const bank = clamp(shortest(rig.yaw - yawOf(vehicle.rotation)), -1, 1) * bankPerTurn;
  const roll = bank + (axes.right === 0 ? braking(drift.x) : -axes.right * strafingRoll);
  client.look(attitude(rig.yaw, rig.pitch + quantize(braking(-drift.z)), quantize(roll)));

  client.steer(0, collective(client, vehicle, axes, drift.y), undefined, vehicle.description.scripted ? axes.rise : 0);
}

/** Along a wall, it leans the way that it is steered, and against its drift when it is not. */
function flyInSideView(client: Client, vehicle: Entity, axes: Axes, { pose }: Plane): void {
  const drift = vehicle.carrier === 0 ? rotate(inverse(pose.rotation), vehicle.velocity) : zero;
  const braking = clamp(drift.x * leanPerSpeed, -maxBrakingTilt, maxBrakingTilt);
  const lean = quantize(axes.right === 0 ? braking : -axes.right * strafingRoll);
  const heading = attitude(quantize(yawOf(vehicle.rotation)));
  client.look(multiply(turnBy(rotate(pose.rotation, vec(0, 0, lean))), heading));
  client.steer(0, collective(client, vehicle, axes, drift.y), undefined, vehicle.description.scripted ? axes.rise : 0);
}

/** Turns the controls into the steer and the camera that the player's role calls for. The client thins them. */
export function sendInputs(
  client: Client,
  { role, vehicle, held, wall, buttons }: PlayerContext,
  axes: Axes,
  rig: CameraRig,
): void {
  // What is held points along the camera, and a controller may aim by it.
  if (role === "driver" || (held && role !== "pilot") || (role === "onFoot" && buttons.length > 0 && !wall))
    client.look(attitude(rig.yaw, rig.pitch));
  if (role === "spectator") client.look(rig.pose.rotation, rig.sideFocus ?? rig.position);
  else if (role === "pilot" && vehicle && wall) flyInSideView(client, vehicle, axes, wall);
  else if (role === "onFoot" && wall) client.steer(axes.right, axes.forward);
  else if (role === "pilot" && vehicle) fly(client, vehicle, axes, rig);
  else if (role === "driver") client.steer(axes.right, axes.forward, undefined, axes.rise);
  else if (role === "onFoot" && (axes.right !== 0 || axes.forward !== 0))
    client.steer(axes.right, axes.forward, rig.yaw);
  else client.steer(0, 0);
}

/** `codes` are those of the keys that are down. Call this after the camera is sent, which a press takes as its aim. */
export function sendButtons(client: Client, { buttons }: PlayerContext, codes: ReadonlySet<string>): void {
  const down = bindingsFor(buttons).filter((binding) => binding.codes.some((code) => codes.has(code)));
  for (const name of client.welcome?.buttons ?? [])
    client.hold(
      name,
      down.some(({ button }) => button === name),
    );
}

/** A hidden page gets no frames, so a correction that it held would never end. */
export function sendIdleInputs(client: Client, { role, vehicle }: PlayerContext, rig: CameraRig): void {
  if (role === "pilot" || role === "driver") client.look(attitude(rig.yaw));
  if (role !== "spectator") client.steer(0, role === "pilot" && vehicle?.carrier ? landedCollective : 0);
}
