import type { wire } from "../library/index.ts";
import { CameraRig } from "./camera_rig.ts";
import { Connection } from "./connection.ts";
import { DebugView } from "./debug/debug_view.ts";
import { element } from "./dom.ts";
import { drive, rest } from "./drive.ts";
import { Hud } from "./hud/hud.ts";
import { NameTags } from "./hud/name_tags.ts";
import { offerButtons } from "./hud/offers.ts";
import { announce } from "./hud/toasts.ts";
import { heldButtons } from "./input/buttons.ts";
import { combined, sideOn, type Action, type Axes, type Controls, type Device } from "./input/controls.ts";
import { gamepad } from "./input/gamepad.ts";
import { keyboard } from "./input/keyboard.ts";
import { mouse } from "./input/mouse.ts";
import { touch } from "./input/touch.ts";
import { situationOf, type Situation } from "./situation.ts";
import { Stage } from "./view/stage.ts";
import { WorldView } from "./view/world_view.ts";

const longestFrameSeconds = 0.25;

/** Ties the connection, the controls and the views together. */
export class Game implements Controls {
  readonly #connection = new Connection((message) => this.#hear(message));
  readonly #rig = new CameraRig();
  readonly #hud = new Hud();
  readonly #tags = new NameTags();
  readonly #gamepad = gamepad(this);
  readonly #sources;
  readonly #stage: Stage;
  readonly #world: WorldView;
  readonly #debug: DebugView;
  #situation: Situation = situationOf(this.#connection.client);
  #device: Device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  #lastFrame = 0;
  #using = false;
  #token: string | undefined;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#stage = new Stage(canvas, context);
    this.#world = new WorldView(this.#stage.scene);
    this.#debug = new DebugView(this.#stage);
    this.#sources = [keyboard(this), touch(canvas, this), heldButtons(this), this.#gamepad];
    mouse(canvas, this);
    this.#wireButtons();
    addEventListener("blur", () => this.#letGo());
    document.addEventListener("visibilitychange", () => this.#letGo());
  }

  run(): void {
    requestAnimationFrame((milliseconds) => {
      this.run();
      this.#frame(milliseconds / 1000);
    });
  }

  get isSideOn(): boolean {
    return this.#situation.wall !== undefined;
  }

  used(device: Device): void {
    this.#device = device;
  }

  act(action: Action): void {
    const { client } = this.#connection;
    const { role, vehicle, offer, held } = this.#situation;
    if (action === "debug") this.#debug.toggle();
    else if (client.status !== "playing") return;
    else if (action === "spectate" && client.welcome?.spectators)
      void this.#connection.rejoin({ spectate: role !== "spectator" });
    else if (action === "jump" && role === "walker") client.jump();
    else if (action === "board" && vehicle) client.dismount();
    else if (action === "board" && role === "walker") client.ride(offer?.id);
    else if (action === "interact" && role !== "spectator") client.interact();
    else if (action === "grab" && held) client.release();
    else if (action === "grab" && role !== "spectator") client.grab();
    client.update();
  }

  turn(left: number, up: number): void {
    this.#rig.turn(left, up);
  }

  zoom(factor: number): void {
    this.#rig.zoom(factor);
  }

  moved(): void {
    const { client } = this.#connection;
    const axes = this.#axes();
    if (document.hidden) rest(client, this.#situation, this.#rig);
    else if (client.welcome) drive(client, this.#situation, axes, this.#rig);
    const using = axes.use > 0 && this.#situation.held !== undefined;
    if (using !== this.#using && this.#situation.held) client.use(using);
    this.#using = using;
    client.update();
  }

  pick(x: number, y: number): boolean {
    return this.#debug.pick(this.#situation, x, y);
  }

  #axes(): Axes {
    return this.isSideOn ? sideOn(combined(this.#sources)) : combined(this.#sources);
  }

  #frame(now: number): void {
    const seconds = Math.min(now - this.#lastFrame, longestFrameSeconds);
    this.#lastFrame = now;
    const { client } = this.#connection;
    const situation = (this.#situation = situationOf(client));
    this.#gamepad.poll();
    this.#rig.update(client, situation, this.#axes(), seconds);
    this.moved();

    this.#stage.aim(this.#rig.pose, this.#rig.sideFocus, now);
    this.#world.update(situation, client.terrain, this.#rig.sideFocus ?? this.#rig.position, now, seconds);
    this.#debug.update(client, situation, now);
    this.#tags.update(situation, this.#stage);
    this.#hud.update(client, situation, this.#device, now);
    this.#connection.showStatus();
    this.#stage.render(seconds);
  }

  #hear(message: wire.ServerMessage["body"]): void {
    if (message.case === "tileAnswer") this.#debug.takeAnswer(message.value);
    // A resume or a reloaded world keeps the token, and so the view.
    if (message.case === "welcome" && message.value.resumeToken !== this.#token) {
      this.#token = message.value.resumeToken;
      this.#rig.forgetSubject();
    }
    announce(message, this.#situation);
  }

  // No release is reported of a key that was down when the page lost the keyboard.
  #letGo(): void {
    for (const source of this.#sources) source.release();
    this.moved();
  }

  #wireButtons(): void {
    for (const [id, action] of [
      ["debug", "debug"],
      ["spectate", "spectate"],
    ] as const) {
      element(id).addEventListener("click", () => {
        element(id).blur(); // or the next jump would press it again
        this.act(action);
      });
    }
    // A second finger makes no click.
    for (const { id, action } of offerButtons) {
      element(id).addEventListener("pointerdown", (event) => {
        event.preventDefault(); // or it would take the focus, and Space with it
        if (action) this.act(action);
      });
    }
    element("action").addEventListener("pointerdown", () => this.act(this.#situation.vehicle ? "board" : "jump"));
    element("rename").addEventListener("submit", (event) => {
      event.preventDefault();
      const field = element("name", HTMLInputElement);
      const name = field.value.trim();
      field.blur();
      if (name !== this.#situation.me?.name) void this.#connection.rejoin({ name });
    });
  }
}
