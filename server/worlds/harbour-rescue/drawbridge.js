// The drawbridge is up for as long as the ship is in the channel.
import { nameOf } from "./level.js";

const turnTo = (degrees) => (handle, trigger) => {
  if (nameOf(trigger) === "channel" && nameOf(handle) === "ship")
    helipad.joint("hinge").motor = { speed: 30, target: degrees };
};

helipad.onEnter(turnTo(85));
helipad.onExit(turnTo(0));
