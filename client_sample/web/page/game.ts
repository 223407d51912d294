import type { Message, wire } from "../library/index.ts";
import { CameraRig } from "./camera_rig.ts";
import { DebugView } from "./debug/debug_view.ts";
import { element } from "./dom.ts";
import { sendButtons, sendInputs, sendIdleInputs } from "./send_inputs.ts";
import { Hud } from "./hud/hud.ts";
import { NameTags } from "./hud/name_tags.ts";
import { promptButtons } from "./hud/prompts.ts";
import { showTarget } from "./hud/target_marker.ts";
import { showToastsFor, toast } from "./hud/toasts.ts";
import { heldButtons } from "./input/buttons.ts";
import {
  combineAxes,
  sideViewAxes,
  type InputAction,
  type Axes,
  type InputHandler,
  type Device,
} from "./input/controls.ts";
import { gamepad } from "./input/gamepad.ts";
import { keyboard } from "./input/keyboard.ts";
import { mouse } from "./input/mouse.ts";
import { touch } from "./input/touch.ts";
import { Menu } from "./menu/menu.ts";
import { playerContext, type PlayerContext } from "./player_context.ts";
import { explainRefusal } from "./session/explanations.ts";
import { JoinManager } from "./session/join_manager.ts";
import { SceneRenderer } from "./view/scene_renderer.ts";
import { WorldView } from "./view/world_view.ts";

const maxFrameSeconds = 0.25;

/** Ties the connection, the controls and the views together. */
export class Game implements InputHandler {
  readonly #joinManager = new JoinManager((message) => this.#onMessage(message));
  readonly #menu = new Menu(this.#joinManager);
  readonly #rig = new CameraRig();
  readonly #hud = new Hud();
  readonly #tags = new NameTags();
  readonly #gamepad = gamepad(this);
  readonly #sources;
  readonly #renderer: SceneRenderer;
  readonly #world: WorldView;
  readonly #debug: DebugView;
  #context: PlayerContext = playerContext(this.#joinManager.client);
  #device: Device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  #lastFrame = 0;
  #using = false;
  #token: string | undefined;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new SceneRenderer(canvas, context);
    this.#world = new WorldView(this.#renderer.scene);
    this.#debug = new DebugView(this.#renderer, this.#joinManager);
    this.#sources = [keyboard(this), touch(canvas, this), mouse(canvas, this), heldButtons(this), this.#gamepad];
    this.#bindButtons();
    addEventListener("blur", () => this.#releaseInputs());
    document.addEventListener("visibilitychange", () => this.#releaseInputs());
  }

  run(): void {
    requestAnimationFrame((milliseconds) => {
      this.run();
      this.#frame(milliseconds / 1000);
    });
  }

  get isSideView(): boolean {
    return this.#context.wall !== undefined;
  }

  onDeviceUsed(device: Device): void {
    this.#device = device;
  }

  onAction(action: InputAction): void {
    const { client } = this.#joinManager;
    const { role, vehicle, toBoard, held, buttons } = this.#context;
    if (action === "debug") this.#debug.toggle();
    else if (action === "menu") this.#openMenu();
    else if (client.status !== "playing") return;
    else if (action === "spectate" && client.welcome?.spectators) void this.#toggleSpectating();
    // A controller gets its jump as a held button.
    else if (action === "jump" && role === "onFoot" && buttons.length === 0) client.jump();
    else if (action === "board" && vehicle) client.dismount();
    else if (action === "board" && role === "onFoot") client.ride(toBoard?.id);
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

  onAxesChanged(): void {
    const { client } = this.#joinManager;
    const axes = this.#axes();
    if (document.hidden) sendIdleInputs(client, this.#context, this.#rig);
    else if (client.welcome) sendInputs(client, this.#context, axes, this.#rig);
    sendButtons(client, this.#context, new Set(this.#sources.flatMap((source) => [...source.held()])));
    const using = axes.use > 0 && this.#context.held !== undefined;
    if (using !== this.#using && this.#context.held) client.use(using);
    this.#using = using;
    client.update();
  }

  pick(x: number, y: number): boolean {
    return this.#debug.pick(this.#context, x, y);
  }

  #openMenu(): void {
    this.#releaseInputs();
    this.#menu.open();
  }

  async #toggleSpectating(): Promise<void> {
    const { role, vehicle } = this.#context;
    const failure = vehicle
      ? `Get out of ${vehicle.name} before you spectate.`
      : await this.#joinManager.change({ spectate: role !== "spectator" });
    if (failure) toast(failure, "refusal");
  }

  #axes(): Axes {
    return this.isSideView ? sideViewAxes(combineAxes(this.#sources)) : combineAxes(this.#sources);
  }

  #frame(now: number): void {
    const seconds = Math.min(now - this.#lastFrame, maxFrameSeconds);
    this.#lastFrame = now;
    const { client } = this.#joinManager;
    const context = (this.#context = playerContext(client));
    this.#gamepad.poll();
    this.#rig.update(client, context, this.#axes(), seconds);
    this.onAxesChanged();

    this.#renderer.setCamera(this.#rig.pose, this.#rig.sideFocus, now);
    this.#world.update(context, client.terrain, this.#rig.sideFocus ?? this.#rig.position, now, seconds);
    this.#debug.update(client, context, now);
    this.#tags.update(context, this.#renderer);
    showTarget(context, this.#renderer);
    this.#hud.update(client, context, this.#device, now);
    this.#menu.update(now);
    this.#joinManager.showStatus();
    this.#renderer.render(seconds);
  }

  #onMessage(message: Message): void {
    if (message.case === "tileAnswer") this.#debug.onTileAnswer(message.value);
    // A resume or a reloaded world keeps the token, and so the view.
    if (message.case === "welcome" && message.value.resumeToken !== this.#token) {
      this.#token = message.value.resumeToken;
      this.#rig.forgetSubject();
    }
    if (message.case === "refusal") this.#showRefusal(message.value);
    showToastsFor(message, this.#context, this.#joinManager.client);
  }

  #showRefusal(refusal: wire.Refusal): void {
    const reason = explainRefusal(refusal);
    if (reason === undefined || (refusal.message === "rename" && this.#menu.name.showRefusal(reason))) return;
    toast(reason, "refusal");
  }

  // No release is reported of a key that was down when the page lost the keyboard.
  #releaseInputs(): void {
    for (const source of this.#sources) source.release();
    this.onAxesChanged();
  }

  #bindButtons(): void {
    for (const [id, action] of [
      ["debug", "debug"],
      ["spectate", "spectate"],
      ["open", "menu"],
    ] as const) {
      element(id).addEventListener("click", () => {
        this.#menu.close();
        this.onAction(action);
      });
    }
    // A second finger makes no click.
    for (const { id, action } of promptButtons) {
      element(id).addEventListener("pointerdown", (event) => {
        event.preventDefault(); // or it would take the focus, and Space with it
        if (action) this.onAction(action);
      });
    }
    element("action").addEventListener("pointerdown", () => this.onAction(this.#context.vehicle ? "board" : "jump"));
  }
}
