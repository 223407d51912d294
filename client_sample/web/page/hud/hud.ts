import type { Client } from "../../library/index.ts";
import { length } from "../../library/math.ts";
import { element, fixed, setText } from "../dom.ts";
import type { Device } from "../input/controls.ts";
import type { Situation } from "../situation.ts";
import { helpFor } from "./help.ts";
import { showOffers } from "./offers.ts";
import { Scoreboard } from "./scoreboard.ts";

/** The controls, the prompts, the score, the gauges and the state of the link. */
export class Hud {
  readonly #scoreboard = new Scoreboard();
  #shownHelp = "";
  #meter: { client?: Client; since: number; bytes: number } = { since: 0, bytes: 0 };

  update(client: Client, situation: Situation, device: Device, now: number): void {
    const { role, me, vehicle } = situation;
    this.#showHelp(situation, device);
    this.#showLink(client, now);
    setText(element("world"), client.welcome?.world || "Helipad");

    showOffers(situation, device);
    this.#scoreboard.update(client.publicState);
    element("axis").hidden = device !== "touch" || me?.seat !== 0 || !vehicle?.description.scripted;

    const body = vehicle ?? me;
    element("gauges").hidden = !body;
    if (body) {
      setText(element("altitude"), fixed(body.position.y, 1));
      setText(element("speed"), fixed(length(body.velocity), 1));
    }

    element("spectate").hidden = !client.welcome?.spectators;
    const name = element("name", HTMLInputElement);
    name.hidden = role === "spectator";
    if (me && document.activeElement !== name && name.value !== me.name) name.value = me.name;
  }

  #showHelp({ role, vehicle, wall }: Situation, device: Device): void {
    const topic = [device, role, wall !== undefined].join();
    if (this.#shownHelp === topic) return;
    this.#shownHelp = topic;
    document.body.dataset.device = device;
    element("controls").replaceChildren(...helpFor(device, role, wall !== undefined));
    element("spectate").ariaPressed = String(role === "spectator");
    element("action").hidden = role === "spectator";
    setText(element("action"), vehicle ? "Leave" : "Jump");
  }

  #showLink(client: Client, now: number): void {
    const { roundTrip, bytesReceived: bytes } = client.stats;
    const seconds = now - this.#meter.since;
    if (client === this.#meter.client) {
      if (seconds < 1) return;
      const kilobits = ((bytes - this.#meter.bytes) * 8) / 1000 / seconds;
      setText(element("link"), `${fixed(roundTrip * 1000, 0)} ms · ${fixed(kilobits, 0)} kbit/s`);
    }
    this.#meter = { client, since: now, bytes };
  }
}
