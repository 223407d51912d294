import type { Client } from "../../library/index.ts";
import { length } from "../../library/math.ts";
import { element, formatFixed, setText } from "../dom.ts";
import type { Device } from "../input/controls.ts";
import type { PlayerContext } from "../player_context.ts";
import { helpFor, screenButtonsFor } from "./help.ts";
import { showPrompts } from "./prompts.ts";
import { Scoreboard } from "./scoreboard.ts";

/** The controls, the prompts, the score, the gauges and the state of the link. */
export class Hud {
  readonly #scoreboard = new Scoreboard();
  #shownHelp = "";
  #traffic: { client?: Client; since: number; bytes: number } = { since: 0, bytes: 0 };

  update(client: Client, context: PlayerContext, device: Device, now: number): void {
    const { role, me, vehicle } = context;
    this.#showHelp(context, device);
    this.#showNetwork(client, now);
    setText(element("world"), client.welcome?.world || "Helipad");

    showPrompts(context, device);
    this.#scoreboard.update(client.publicState, client.shared, me?.shared);
    element("axis").hidden = device !== "touch" || me?.seat !== 0 || !vehicle?.description.scripted;

    const body = vehicle ?? me;
    element("gauges").hidden = !body;
    if (body) {
      setText(element("altitude"), formatFixed(body.position.y, 1));
      setText(element("speed"), formatFixed(length(body.velocity), 1));
    }

    element("spectate").hidden = !client.welcome?.spectators;
    const name = element("name", HTMLInputElement);
    name.hidden = role === "spectator";
    if (me && document.activeElement !== name && name.value !== me.name) name.value = me.name;
  }

  #showHelp(context: PlayerContext, device: Device): void {
    const { role, vehicle, wall, buttons } = context;
    const topic = [device, role, wall !== undefined, vehicle?.id, buttons].join();
    if (this.#shownHelp === topic) return;
    this.#shownHelp = topic;
    document.body.dataset.device = device;
    element("controls").replaceChildren(...helpFor(device, context));
    element("buttons").replaceChildren(...screenButtonsFor(device, context));
    element("spectate").ariaPressed = String(role === "spectator");
    element("action").hidden = role === "spectator";
    setText(element("action"), vehicle ? "Leave" : "Jump");
  }

  #showNetwork(client: Client, now: number): void {
    const { roundTrip, bytesReceived: bytes } = client.stats;
    const seconds = now - this.#traffic.since;
    if (client === this.#traffic.client) {
      if (seconds < 1) return;
      const kilobits = ((bytes - this.#traffic.bytes) * 8) / 1000 / seconds;
      const figures = `${formatFixed(roundTrip * 1000, 0)} ms · ${formatFixed(kilobits, 0)} kbit/s`;
      const isLoading = client.status === "playing" && !client.sceneryComplete;
      setText(element("link"), isLoading ? "Loading the level…" : figures);
    }
    this.#traffic = { client, since: now, bytes };
  }
}
