// A vehicle that comes near a loose crate hooks it. A helicopter's winch lowers the crate over the ship.
import { crates, dropCargo, holderOf } from "./cargo.js";
import { positionOf } from "./level.js";
import { isPlaying } from "./match.js";
import { teams } from "./teams.js";

const [shortRope, longRope] = [4, 14];
const jamSeconds = 3;

const ship = helipad.find("ship");
const winches = teams.flatMap(({ helicopter, truck }) => [
  {
    vehicle: helicopter,
    reach: 8,
    anchor: new Vector3(0, -0.3, 0),
    hint: "Hooked! Hold it over the ship",
    lowers: true,
  },
  { vehicle: truck, reach: 4.5, anchor: new Vector3(0, 0, -2.1), hint: "Hooked! Tow it to your base" },
]);

const isLoose = (crate) => !crate.delivered && !holderOf(crate) && !helipad.joint(crate.rope);
const ropeOf = (vehicle) => crates.map((crate) => helipad.joint(crate.rope)).find((rope) => rope?.a.id === vehicle.id);

function driverOf(vehicle) {
  return helipad.players().find((player) => {
    const { seat, carrier } = helipad.inspect(player);
    return seat === 0 && carrier.id === vehicle.id;
  });
}

/** Makes a vehicle drop its crate, and hook none for a while. */
export function jamWinch(vehicle) {
  const winch = winches.find((other) => other.vehicle.id === vehicle.id);
  if (!winch) return;
  if (ropeOf(vehicle)) driverOf(vehicle)?.send("winch", "A shot has made you drop the crate");
  dropCargo(vehicle);
  winch.jammedUntil = helipad.time + jamSeconds;
}

function hook({ vehicle, reach, anchor, hint }) {
  const position = positionOf(vehicle);
  const crate = crates.find((crate) => isLoose(crate) && positionOf(crate.item).sub(position).length() < reach);
  const driver = crate && driverOf(vehicle);
  if (!driver) return;
  const anchors = { anchorA: anchor, anchorB: new Vector3(0, 0.5, 0) };
  helipad.createJoint(crate.rope, { type: "rope", a: vehicle, b: crate.item, ...anchors });
  driver.send("winch", hint);
}

function turn({ vehicle, lowers }, rope) {
  if (!driverOf(vehicle) || helipad.inspect(rope.b).carrier?.type === "player") return rope.destroy();
  const isOverShip = lowers && $.raycast(positionOf(rope.b), new Vector3(0, -1, 0))?.handle?.id === ship.id;
  rope.length = isOverShip ? longRope : shortRope;
}

helipad.every(0.1, () => {
  for (const winch of winches) {
    const rope = ropeOf(winch.vehicle);
    if (rope) turn(winch, rope);
    else if (isPlaying() && helipad.time > (winch.jammedUntil ?? 0)) hook(winch);
  }
});
