import type { JsonValue, MessageInitShape } from "@bufbuild/protobuf";
import type { ControllerState } from "../entity.ts";
import * as c from "../generated/helipad_h.ts";
import type { Quat, Vec3 } from "../math.ts";
import type { ClientOptions } from "../options.ts";
import type * as wire from "../wire.ts";
import { CoreInstance } from "./instance.ts";

export type TileQuery = MessageInitShape<typeof wire.TileQuerySchema>;

export interface Command {
  type: number;
  socket: number;
  packet: Uint8Array<ArrayBuffer>;
}

export interface CoreUpdate {
  state: number;
  commands: Command[];
  /** Each is a ServerMessage. */
  events: Uint8Array[];
}

// It frees a client that its owner has dropped before the end.
const abandoned = new FinalizationRegistry((id: number) => CoreInstance.shared.functions.helipad_destroy(id));

// WebAssembly would silently turn any other number into some id.
function checkedId(id: number): number {
  if (id >>> 0 !== id) throw new RangeError(`an id must be a whole number from 0 to 4294967295, but got ${id}`);
  return id;
}

// JSON.stringify alone would silently turn NaN into null.
function jsonText(value: JsonValue | undefined): string | undefined {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "number" && !Number.isFinite(item)) throw new RangeError(`JSON has no number ${item}`);
    return item;
  });
}

/** One HelipadClient, with a method for each function of helipad.h. All results are copies. */
export class CoreClient {
  readonly #core = CoreInstance.shared;
  readonly #id: number;

  constructor({ resume, link, ...options }: ClientOptions) {
    const scenery = options.scenery ?? new Uint8Array();
    if (!ArrayBuffer.isView(scenery)) throw new TypeError("scenery must be a Uint8Array");
    const core = this.#core;
    const putOptions = () =>
      core.put(c.HelipadOptions, {
        interfaceVersion: c.HELIPAD_INTERFACE_VERSION,
        name: core.putText(options.name),
        displayName: core.putText(options.displayName),
        data: core.putText(jsonText(options.data)),
        room: core.putText(options.room),
        create: core.putText(options.create),
        password: core.putText(options.password),
        token: core.putText(options.token),
        resumeToken: core.putText(resume?.token),
        noticesReceived: resume?.notices ?? 0,
        scenery: { data: core.putBytes(scenery), size: scenery.length },
        spectate: options.spectate ?? false,
        noPrediction: false,
        roomInfo: options.roomInfo ?? false,
        link: { delay: link?.delay ?? 0, jitter: link?.jitter ?? 0, loss: link?.loss ?? 0 },
      });
    this.#id = this.#get(c.HelipadClient, (f, out) => f.helipad_create(putOptions(), out)).id;
    abandoned.register(this, this.#id, this);
  }

  destroy(): void {
    abandoned.unregister(this);
    this.#call((f) => f.helipad_destroy(this.#id));
  }

  socketOpened(socket: number): void {
    this.#call((f) => f.helipad_socket_opened(this.#id, socket));
  }

  socketReceived(socket: number, packet: Uint8Array): void {
    this.#call((f) => f.helipad_socket_received(this.#id, socket, this.#core.putBytes(packet), packet.length));
  }

  socketClosed(socket: number, reason: string): void {
    this.#call((f) => f.helipad_socket_closed(this.#id, socket, this.#core.putText(reason.replaceAll("\0", ""))));
  }

  steer(x: number, y: number, yaw: number | null | undefined, axis: number): void {
    const putYaw = () => (yaw === undefined || yaw === null ? 0 : this.#core.putDoubles([yaw]));
    this.#call((f) => f.helipad_steer(this.#id, x, y, putYaw(), axis));
  }

  look(rotation: Quat, position: Vec3 | undefined): void {
    const core = this.#core;
    this.#call((f) => f.helipad_look(this.#id, core.put(c.HelipadQuat, rotation), core.put(c.HelipadVec3, position)));
  }

  hold(button: string, down: boolean): void {
    this.#call((f) => f.helipad_hold(this.#id, this.#core.putText(button), down ? 1 : 0));
  }

  jump(): void {
    this.#call((f) => f.helipad_jump(this.#id));
  }

  ride(vehicle: number): void {
    this.#call((f) => f.helipad_ride(this.#id, checkedId(vehicle)));
  }

  dismount(): void {
    this.#call((f) => f.helipad_dismount(this.#id));
  }

  interact(entity: number): void {
    this.#call((f) => f.helipad_interact(this.#id, checkedId(entity)));
  }

  grab(entity: number): void {
    this.#call((f) => f.helipad_grab(this.#id, checkedId(entity)));
  }

  release(): void {
    this.#call((f) => f.helipad_release(this.#id));
  }

  use(down: boolean): void {
    this.#call((f) => f.helipad_use(this.#id, down ? 1 : 0));
  }

  sendTo(entity: number, type: string, value: JsonValue | undefined): void {
    const core = this.#core;
    this.#call((f) =>
      f.helipad_send_to(this.#id, checkedId(entity), core.putText(type), core.putText(jsonText(value))),
    );
  }

  rename(name: string): void {
    this.#call((f) => f.helipad_rename(this.#id, this.#core.putText(name)));
  }

  queryTiles({ id = 0, layer = "", shape = {}, position = [], rotation = 0, scale = 1 }: TileQuery): void {
    const core = this.#core;
    const { type = "", radius = 0, size = [], height = 0, points = [] } = shape;
    if (points.length % 2 !== 0) throw new RangeError("a shape's points must be pairs of x and y");
    const putQuery = () =>
      core.put(c.HelipadTileQuery, {
        id: checkedId(id),
        layer: core.putText(layer),
        shape: core.putText(type),
        x: position[0] ?? 0,
        y: position[1] ?? 0,
        rotation,
        scale,
        radius,
        width: size[0] ?? 0,
        height: type === "rectangle" ? (size[1] ?? 0) : height,
        points: core.putDoubles(points),
        pointCount: points.length / 2,
      });
    this.#call((f) => f.helipad_query_tiles(this.#id, putQuery()));
  }

  leave(): void {
    this.#call((f) => f.helipad_leave(this.#id));
  }

  update(now: number): CoreUpdate {
    const core = this.#core;
    const update = this.#get(c.HelipadUpdate, (f, out) => {
      const result = f.helipad_update(this.#id, now, out);
      // This error has ended the client, which the next update reports like any other ending.
      return result === c.HELIPAD_ERROR_INTERNAL ? f.helipad_update(this.#id, now, out) : result;
    });
    const commands = core
      .readArray(c.HelipadCommand, update.commands, update.commandCount)
      .map(({ type, socket, packet }) => ({ type, socket, packet: core.readBytes(packet) }));
    const events: Uint8Array[] = [];
    for (let index = 0; index < update.eventCount; index++)
      events.push(this.#getBytes((f, out) => f.helipad_get_event_protobuf(this.#id, index, out)));
    return { state: update.state, commands, events };
  }

  scene(): c.HelipadEntity[] {
    const { entities, entityCount } = this.#get(c.HelipadScene, (f, out) => f.helipad_get_scene(this.#id, out));
    return this.#core.readArray(c.HelipadEntity, entities, entityCount);
  }

  latest(id: number): c.HelipadEntity | undefined {
    return this.#find(c.HelipadEntity, (f, out) => f.helipad_get_latest(this.#id, checkedId(id), out));
  }

  controller(id: number): ControllerState | undefined {
    const core = this.#core;
    const found = this.#find(c.HelipadController, (f, out) => f.helipad_get_controller(this.#id, checkedId(id), out));
    if (!found) return undefined;
    const entries = core
      .readArray(c.HelipadControllerField, found.fields, found.fieldCount)
      .map(({ name, value, boolean }) => [core.readText(name), boolean ? value !== 0 : value] as const);
    return { height: found.height, state: Object.fromEntries(entries) };
  }

  scenery(): Uint8Array<ArrayBuffer> {
    return this.#getBytes((f, out) => f.helipad_get_scenery(this.#id, out));
  }

  status() {
    const status = this.#get(c.HelipadStatus, (f, out) => f.helipad_get_status(this.#id, out));
    const { noticesReceived, sceneryComplete, goodbyeReason } = status;
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- helipad.h has the protocol's numbers
    const reason: wire.Goodbye_Reason = goodbyeReason;
    const ending = { reason, detail: this.#core.readText(status.ending) };
    return { noticesReceived, sceneryComplete, ending };
  }

  stats(): c.HelipadStats {
    return this.#get(c.HelipadStats, (f, out) => f.helipad_get_stats(this.#id, out));
  }

  #call(body: (functions: c.Functions) => number): void {
    this.#core.check(this.#core.call(body));
  }

  /** Calls a function that fills in the struct at `out`. */
  #get<Value>(struct: c.Struct<Value>, body: (functions: c.Functions, out: number) => number): Value {
    const core = this.#core;
    return core.call((functions) => {
      const out = core.allocate(struct.size);
      core.check(body(functions, out));
      return struct.read(core.view, out);
    });
  }

  /** The same, for a function that may find nothing. */
  #find<Value>(struct: c.Struct<Value>, body: (functions: c.Functions, out: number) => number): Value | undefined {
    const core = this.#core;
    return core.call((functions) => {
      const out = core.allocate(struct.size);
      const result = body(functions, out);
      if (result === c.HELIPAD_ERROR_NOT_FOUND) return undefined;
      core.check(result);
      return struct.read(core.view, out);
    });
  }

  #getBytes(body: (functions: c.Functions, out: number) => number): Uint8Array<ArrayBuffer> {
    return this.#core.readBytes(this.#get(c.HelipadBytes, body));
  }
}
