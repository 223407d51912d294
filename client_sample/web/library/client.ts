import type { JsonValue } from "@bufbuild/protobuf";
import { CoreClient, type TileQuery } from "./core/core_client.ts";
import { loadEngine } from "./core/engine_imports.ts";
import { finalStateOf, type CoreState } from "./core/final_state.ts";
import { Sockets } from "./core/sockets.ts";
import { decodeMessage } from "./decode.ts";
import { DescribedWorld, type PublicState, type SharedState } from "./described_world.ts";
import { isUnchanged, makeEntity, type ControllerState, type Entity } from "./entity.ts";
import * as c from "./generated/helipad_h.ts";
import type { Terrain } from "./geometry/terrain.ts";
import { Listeners, type Listener } from "./listeners.ts";
import type { Quat, Vec3 } from "./math.ts";
import type { ClientOptions, Ticket } from "./options.ts";
import type { Dial } from "./socket.ts";
import * as wire from "./wire.ts";

export type Status = "joining" | "playing" | "resuming" | "ended";

export interface Ending {
  /** REASON_UNSPECIFIED if the server said no goodbye. */
  reason: wire.Goodbye_Reason;
  detail: string;
}

export interface Stats {
  /** In seconds. */
  roundTrip: number;
  /** The fraction of recently sent packets that were lost. */
  loss: number;
  /** How many metres the last check against the server moved the predicted body. */
  lastCorrection: number;
  /** The number of those checks. */
  corrections: number;
  bytesReceived: number;
  snapshots: number;
  /** The tick of the newest snapshot. */
  snapshotTick: number;
  corruptPackets: number;
  resumes: number;
  /** Events, answers and refusals that a resume could not bring back. */
  noticesLost: number;
}

const statuses: Partial<Record<number, Status>> = {
  [c.HELIPAD_STATE_JOINING]: "joining",
  [c.HELIPAD_STATE_PLAYING]: "playing",
  [c.HELIPAD_STATE_RESUMING]: "resuming",
};

// A scene() this soon after an update belongs to the same frame.
const sameFrameSeconds = 0.001;

/** One player or spectator. Call its inputs as often as you like: it sends the newest when the limits allow. */
export class Client {
  /** Resolves at the first welcome. It stays pending if the join fails. */
  readonly welcomed: Promise<void>;
  /** Resolves, and never rejects, when the client has ended for any reason. */
  readonly ended: Promise<Ending>;
  /** It is freed when the client ends. */
  #core: CoreClient | undefined;
  #state: CoreState;
  readonly #sockets: Sockets;
  readonly #clock: () => number;
  readonly #listeners = new Listeners();
  #status: Status = "joining";
  #welcome: wire.Welcome | undefined;
  #world = new DescribedWorld();
  #scene: ReadonlyMap<number, Entity> = new Map();
  #advancedAt = -Infinity;
  #advancing = false;
  #resolveWelcomed: () => void = () => undefined;
  #resolveEnded: (ending: Ending) => void = () => undefined;

  /** `connect` and `start` call this. Do so yourself to supply the sockets and a clock in seconds. */
  constructor(dial: Dial, options: ClientOptions, clock: () => number) {
    this.welcomed = new Promise((resolve) => (this.#resolveWelcomed = resolve));
    this.ended = new Promise((resolve) => (this.#resolveEnded = resolve));
    this.#clock = clock;
    this.#state = this.#core = new CoreClient(options);
    this.#sockets = new Sockets(this.#core, dial, () => this.update());
    try {
      this.#advance();
    } catch (error) {
      this.#core.destroy();
      throw error;
    }
  }

  /** Sends what is due, notices silence, and calls the listeners. */
  update(): void {
    this.#advance();
    if (!this.#advancing) this.#listeners.deliver();
  }

  /**
   * Calls the listener for each welcome, scenery, event, tile answer and refusal. The first listener also gets those
   * that came before it. Returns a function that removes it.
   */
  listen(listener: Listener): () => void {
    return this.#listeners.add(listener);
  }

  /**
   * +x is right and +y forward, or up for a pilot. On foot it is relative to `yaw`, or else to the camera's.
   * `additionalAxis` is for a vehicle's script.
   */
  steer(x: number, y: number, yaw?: number, additionalAxis = 0): void {
    this.#core?.steer(x, y, yaw, additionalAxis);
  }

  /** The attitude that a pilot wants. A spectator gives its position too. */
  look(rotation: Quat, from?: Vec3): void {
    this.#core?.look(rotation, from);
  }

  /** Presses or releases one of `welcome.buttons`. After the welcome, any other name is a RangeError. */
  hold(button: string, down: boolean): void {
    this.#core?.hold(button, down);
  }

  /** One press of the button "jump". */
  jump(): void {
    this.#core?.jump();
  }

  /** Without an id, the nearest vehicle in reach. */
  ride(entity = 0): void {
    this.#core?.ride(entity);
  }

  dismount(): void {
    this.#core?.dismount();
  }

  /** Without an id, it takes the nearest entity in reach whose script has an `onInteract`. */
  interact(entity = 0): void {
    this.#core?.interact(entity);
  }

  /** Without an id, the nearest grabbable entity in reach. */
  grab(entity = 0): void {
    this.#core?.grab(entity);
  }

  release(): void {
    this.#core?.release();
  }

  /** Presses or releases the button of the held item. */
  use(down: boolean): void {
    this.#core?.use(down);
  }

  queryTiles(query: TileQuery): void {
    this.#core?.queryTiles(query);
  }

  sendTo(entity: number, type: string, arg?: JsonValue): void {
    this.#core?.sendTo(entity, type, arg);
  }

  /** Changes the name that all clients see. Saves and scripts go on knowing the player by the name of its join. */
  rename(name: string): void {
    this.#core?.rename(name);
  }

  /** Removes the character. */
  leave(): Promise<Ending> {
    this.#core?.leave();
    this.update();
    return this.ended;
  }

  /** Everything in view, by id, as it should be drawn at this moment. An unchanged entity is the same object. */
  scene(): ReadonlyMap<number, Entity> {
    if (this.#clock() - this.#advancedAt > sameFrameSeconds) this.#advance();
    const scene = new Map<number, Entity>();
    for (const state of this.#state.scene()) {
      const before = this.#scene.get(state.id);
      const isCurrent = before?.shared === this.#world.shared(state.id) && isUnchanged(before, state);
      const entity = isCurrent ? before : this.#described(state);
      if (entity) scene.set(state.id, entity);
    }
    return (this.#scene = scene);
  }

  /** An entity as the newest snapshot has it; without an id, the player's character. */
  latest(id = this.welcome?.entity ?? 0): Entity | undefined {
    const state = this.#state.latest(id);
    return state && this.#described(state);
  }

  /** A body's controller as it is in the scene; without an id, that of the player's character. */
  controller(id = this.welcome?.entity ?? 0): ControllerState | undefined {
    return this.#core?.controller(id);
  }

  /** The fixed scenery that the client holds. Store it, and give it to a later client as its `scenery` option. */
  exportScenery(): Uint8Array<ArrayBuffer> {
    return this.#state.scenery();
  }

  /** The client has all the scenery around it, so a loading screen can go. */
  get sceneryComplete(): boolean {
    return this.#state.status().sceneryComplete;
  }

  get status(): Status {
    return this.#status;
  }

  get welcome(): wire.Welcome | undefined {
    return this.#welcome;
  }

  /** With the `roomInfo` option, from soon after each welcome. Each change makes a new object. */
  get roomInfo(): wire.RoomInfo | undefined {
    return this.#world.roomInfo;
  }

  get terrain(): Terrain {
    return this.#world.terrain;
  }

  get publicState(): PublicState {
    return this.#world.publicState;
  }

  /** The world's own shared state. An entity's is its `shared`. */
  get shared(): SharedState {
    return this.#world.shared(0);
  }

  /** Those whose ends are in view, by id. */
  get joints(): ReadonlyMap<number, wire.Joint> {
    return this.#world.joints;
  }

  get stats(): Readonly<Stats> {
    return this.#state.stats();
  }

  get ticket(): Ticket | undefined {
    if (!this.#welcome || !this.#core) return undefined;
    return { token: this.#welcome.resumeToken, notices: this.#core.status().noticesReceived };
  }

  #described(state: c.HelipadEntity): Entity | undefined {
    const description = this.#world.descriptions.get(state.id);
    return description && makeEntity(description, this.#world.shared(state.id), state);
  }

  /** Brings the core up to the present. It calls no listener. */
  #advance(): void {
    // A socket that answers from within its `send` is read by the next update.
    if (!this.#core || this.#advancing) return;
    this.#advancedAt = this.#clock();
    const { state, commands, events } = this.#core.update(this.#advancedAt);
    this.#status = statuses[state] ?? "ended";
    const ending = this.#read(events) ?? (this.#status === "ended" ? this.#core.status().ending : undefined);
    this.#advancing = true;
    try {
      for (const command of commands) this.#sockets.run(command);
    } finally {
      this.#advancing = false;
      if (ending) this.#end(this.#core, ending);
    }
  }

  /** Returns an ending if a message cannot be read. */
  #read(events: Uint8Array[]): Ending | undefined {
    try {
      for (const bytes of events) {
        const message = decodeMessage(bytes);
        if (message.case === "scenery") this.#world.apply(message.value);
        if (message.case === "welcome") {
          [this.#welcome, this.#world] = [message.value, new DescribedWorld()];
          this.#resolveWelcomed();
          if (message.value.controllerFiles.length > 0 && message.value.entity !== 0) void loadEngine();
        }
        if (message.case !== "goodbye") this.#listeners.push(message, bytes.length);
      }
      return undefined;
    } catch (error) {
      const detail = `the server sent something that cannot be read (${String(error)})`;
      return { reason: wire.Goodbye_Reason.REASON_UNSPECIFIED, detail };
    }
  }

  #end(core: CoreClient, ending: Ending): void {
    [this.#core, this.#status] = [undefined, "ended"];
    this.#resolveEnded(ending);
    this.#sockets.closeAll();
    this.#state = finalStateOf(core, this.#world.descriptions.keys());
    core.destroy();
  }
}
