import { create, fromJson, type JsonValue, type MessageInitShape } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { Entity } from "./entity.ts";
import type { Quat, Vec3 } from "./math.ts";
import type { PublicState } from "./replication/replicated_world.ts";
import { ClientSession, type Ending, type Stats, type Status } from "./session/client_session.ts";
import type { Dial } from "./socket.ts";
import { Terrain } from "./geometry/terrain.ts";
import * as wire from "./wire.ts";

export type { Ending, Stats, Status };

/** What a new Client needs to resume this one's session. The token is a secret. */
export interface Ticket {
  token: string;
  notices: number;
}

export interface ClientOptions {
  /** Without it, the server picks a name. */
  name?: string;
  /** Custom data for the game, shown to every client. */
  data?: JsonValue;
  /** Watches without a character. */
  spectate?: boolean;
  /** A room's name, or an unlisted one's code. Without it, the client joins any room with space. */
  room?: string;
  /** Makes an unlisted room of this world, or with "" of the first on offer. Its code is `welcome.room`. */
  create?: string;
  password?: string;
  /** A JWT, for a server that has a key. */
  token?: string;
  resume?: Ticket;
}

type Body = NonNullable<MessageInitShape<typeof wire.ClientMessageSchema>["body"]>;

const noTerrain = new Terrain();
const noState: PublicState = new Map();
const toProtoValue = (json: JsonValue | undefined) => (json === undefined ? undefined : fromJson(ValueSchema, json));

// Rounds as the wire does. A number that the server would refuse must not reach the prediction.
function toFloat32(...values: number[]): number[] {
  const rounded = values.map(Math.fround);
  if (!rounded.every(Number.isFinite)) throw new RangeError(`expected finite numbers, but got ${values.join(", ")}`);
  return rounded;
}

/** One player or spectator. Call its inputs as often as you like: it sends the newest when the limits allow. */
export class Client {
  /** Resolves, and never rejects, when the client has ended for any reason. */
  readonly ended: Promise<Ending>;
  readonly #session: ClientSession;
  readonly #clock: () => number;
  readonly #listeners = new Set<(message: wire.ServerMessage["body"]) => void>();
  #resolveEnded: (ending: Ending) => void = () => undefined;

  /** `connect` and `start` call this. Do so yourself to supply the sockets and a clock in seconds. */
  constructor(dial: Dial, options: ClientOptions, clock: () => number) {
    const { name, data, spectate, room, password, token, resume } = options;
    const noticesReceived = resume && BigInt(resume.notices);
    const join = create(wire.JoinSchema, {
      name,
      data: toProtoValue(data),
      spectate,
      room,
      create: resume ? undefined : options.create,
      password,
      token,
      resume: resume?.token,
      noticesReceived,
    });
    this.ended = new Promise((resolve) => (this.#resolveEnded = resolve));
    this.#clock = clock;
    this.#session = new ClientSession(dial, join, clock, () => this.update());
  }

  /** Sends what is due, notices silence, and calls the listeners. */
  update(): void {
    const session = this.#session;
    session.update(this.#clock());
    for (const { body } of session.messages.splice(0)) for (const listener of this.#listeners) listener(body);
    if (session.ending) this.#resolveEnded(session.ending);
  }

  /**
   * Calls the listener for each welcome, scenery, event, tile answer and refusal. Returns a function that removes it.
   */
  listen(listener: (message: wire.ServerMessage["body"]) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * +x is right and +y forward, or up for a pilot. On foot it is relative to `yaw`, or else to the camera's.
   * `additionalAxis` is for a vehicle's script.
   */
  steer(x: number, y: number, yaw?: number, additionalAxis = 0): void {
    const value = toFloat32(x, y, additionalAxis, ...(yaw === undefined ? [] : [yaw]));
    this.#enqueue({ case: "steer", value: { x: value[0], y: value[1], additionalAxis: value[2], yaw: value[3] } });
  }

  /** The attitude that a pilot wants. A spectator gives its position too. */
  look({ x, y, z, w }: Quat, from?: Vec3): void {
    const position = from && toFloat32(from.x, from.y, from.z);
    this.#enqueue({ case: "camera", value: { rotation: toFloat32(x, y, z, w), position } });
  }

  jump(): void {
    this.#enqueue({ case: "jump", value: {} });
  }

  /** Without an id, the nearest vehicle in reach. */
  ride(entity = 0): void {
    this.#enqueue({ case: "ride", value: { entity } });
  }

  dismount(): void {
    this.#enqueue({ case: "dismount", value: {} });
  }

  /** Without an id, it takes the nearest entity in reach whose script has an `onInteract`. */
  interact(entity = 0): void {
    this.#enqueue({ case: "interact", value: { entity } });
  }

  /** Without an id, the nearest grabbable entity in reach. */
  grab(entity = 0): void {
    this.#enqueue({ case: "grab", value: { entity } });
  }

  release(): void {
    this.#enqueue({ case: "release", value: {} });
  }

  /** Presses or releases the button of the held item. */
  use(down: boolean): void {
    this.#enqueue({ case: "use", value: { down } });
  }

  queryTiles(query: MessageInitShape<typeof wire.TileQuerySchema>): void {
    this.#enqueue({ case: "tileQuery", value: query });
  }

  sendTo(entity: number, type: string, arg?: JsonValue): void {
    this.#enqueue({ case: "sendTo", value: { entity, type, arg: toProtoValue(arg) } });
  }

  /** Removes the character. */
  leave(): Promise<Ending> {
    this.#session.leave(this.#clock());
    this.update();
    return this.ended;
  }

  /** Everything in view, by id, as it should be drawn at this moment. */
  scene(): ReadonlyMap<number, Entity> {
    return this.#session.timeline?.scene(this.#clock()) ?? new Map();
  }

  /** An entity as the newest snapshot has it; without an id, the player's character. */
  latest(id = this.welcome?.entity ?? 0): Entity | undefined {
    return this.#session.timeline?.latest(id);
  }

  get status(): Status {
    return this.#session.status;
  }

  get welcome(): wire.Welcome | undefined {
    return this.#session.welcome;
  }

  get terrain(): Terrain {
    return this.#session.timeline?.world.terrain ?? noTerrain;
  }

  get publicState(): PublicState {
    return this.#session.timeline?.world.publicState ?? noState;
  }

  get stats(): Readonly<Stats> {
    return this.#session.stats;
  }

  get ticket(): Ticket | undefined {
    const { welcome, notices, ending } = this.#session;
    return welcome && !ending ? { token: welcome.resumeToken, notices } : undefined;
  }

  #enqueue(body: Body): void {
    if (this.status !== "ended") this.#session.sender.enqueue(create(wire.ClientMessageSchema, { body }));
  }
}
