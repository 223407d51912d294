import type { Client } from "../../library/index.ts";
import { length } from "../../library/math.ts";
import { element, formatFixed, setText } from "../dom.ts";
import type { Device } from "../input/controls.ts";
import type { PlayerContext } from "../player_context.ts";
import { abilitiesOf, helpFor, screenButtonsFor } from "./help.ts";
import { showPrompts } from "./prompts.ts";
import { Scoreboard } from "./scoreboard.ts";

// Finding out what the world has takes a look at all of it.
const helpSeconds = 0.1;
const smallScreen = matchMedia("(max-width: 740px), (max-height: 440px)"); // as in layout.css

/** The controls, the prompts, the score, the gauges and the state of the link. */
export class Hud {
  readonly #scoreboard = new Scoreboard();
  #shownHelp = "";
  #helpAt = 0;
  #traffic: { client?: Client; since: number; bytes: number } = { since: 0, bytes: 0 };

  update(client: Client, context: PlayerContext, device: Device, now: number): void {
    const { me, vehicle } = context;
    element("hud").classList.toggle("compact", device === "touch" || smallScreen.matches);
    this.#showHelp(client, context, device, now);
    this.#showNetwork(client, now);
    setText(element("world"), client.welcome?.world || "Helipad");

    showPrompts(context, device);
    this.#scoreboard.update(client.publicState, client.shared, me?.shared);
    const reloadError = client.roomInfo?.reloadError;
    setText(element("reload-error"), reloadError ? `Not reloaded, so the world runs as before. ${reloadError}` : "");

    element("spectate").hidden = !client.welcome?.spectators;
    element("spectate").ariaPressed = String(context.role === "spectator");

    const body = vehicle ?? me;
    if (body) {
      setText(element("altitude"), formatFixed(body.position.y, 1));
      setText(element("speed"), formatFixed(length(body.velocity), 1));
    }
  }

  #showHelp(client: Client, context: PlayerContext, device: Device, now: number): void {
    if (now - this.#helpAt < helpSeconds) return;
    this.#helpAt = now;
    const { role, vehicle, wall, buttons } = context;
    const abilities = abilitiesOf(client, context);
    const facts = [device, role, !wall, vehicle?.id, buttons, abilities, !document.pointerLockElement];
    if (this.#shownHelp === JSON.stringify(facts)) return;
    this.#shownHelp = JSON.stringify(facts);
    document.body.dataset.device = device;
    element("controls").replaceChildren(...helpFor(device, context, abilities));
    // New buttons would drop a finger that is on one.
    const [onScreen, before] = [screenButtonsFor(device, context), element("buttons")];
    if (onScreen.map(({ textContent }) => textContent).join("") !== before.textContent)
      before.replaceChildren(...onScreen);
    element("raise").hidden = element("lower").hidden = device !== "touch" || !abilities.extraAxis;
    element("gauges").hidden = role === "spectator" || !abilities.board;
    element("below").hidden = device !== "touch" || !abilities.lookDown;
    element("action").hidden = !vehicle && !abilities.jump;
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
