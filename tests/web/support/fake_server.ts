// A scripted server and a real client, on a virtual clock.
import assert from "node:assert/strict";
import { Client, wire, type ClientOptions, type SocketEvents } from "../../../client_sample/web/library/index.ts";
import {
  BinaryReader,
  BinaryWriter,
  create,
  fromBinary,
  toBinary,
  type MessageInitShape,
} from "../../../client_sample/web/tools/test_kit.ts";
import { decodeMessage } from "../../../client_sample/web/library/decode.ts";

type Body = NonNullable<MessageInitShape<typeof wire.ServerMessageSchema>["body"]>;

type PacketContent = Pick<
  Exclude<MessageInitShape<typeof wire.ServerPacketSchema>, wire.ServerPacket>,
  "snapshot" | "goodbye"
>;

const encode = (body: Body) => toBinary(wire.ServerMessageSchema, create(wire.ServerMessageSchema, { body }));

/** The message as a listener would get it. */
export const asReceived = (body: Body) => decodeMessage(encode(body));

export const tickRate = 60;
export const updatesPerSecond = 240;
const slow = { rate: 10, burst: 5 };

const welcome = {
  entity: 1,
  tickRate,
  snapshotRate: 20,
  gravity: -10,
  resumeToken: "secret",
  room: "K7QX2M",
  limits: { steer: { rate: 60, burst: 30 }, camera: slow, jump: slow, ride: slow, dismount: slow },
  character: { radius: 0.3, height: 1.8, stepHeight: 0.3, maxSlope: 0.8, walkSpeed: 5, jumpSpeed: 5, climbSpeed: 3 },
};

interface ReceivedMessage {
  tick: number;
  arrivedAt: number;
  body: wire.ClientMessage["body"];
}

interface FakeConnection {
  events: SocketEvents;
  /** The client's stream, and how much of it has been read. */
  incoming: number[];
  read: number;
  sequence: number;
  offset: number;
  ack: bigint;
  ackTick: number;
  /** A WebSocket loses no packet, unless it loses all that follow. */
  broken?: boolean;
}

function nextRequest(connection: FakeConnection): Uint8Array | undefined {
  const reader = new BinaryReader(Uint8Array.from(connection.incoming.slice(connection.read)));
  try {
    const bytes = reader.bytes();
    connection.read += reader.pos;
    return bytes;
  } catch {
    return undefined; // the rest of it has yet to come
  }
}

export class FakeServer {
  readonly client: Client;
  readonly joins: wire.Join[] = [];
  readonly inputs: ReceivedMessage[] = [];
  readonly requests: ReceivedMessage[] = [];
  readonly headers: wire.Header[] = [];
  /** While false, all packets vanish and no connection opens. */
  reachable = true;
  noticesSent = 0;
  /** How many the client has opened and not closed. */
  openSockets = 0;
  /** Called before each step. It may return a snapshot, which goes out if one is due. */
  onTick: (tick: number) => PacketContent["snapshot"] = () => undefined;
  #updates = 0;
  #connection: FakeConnection | undefined;
  #inFlight: { due: number; deliver: () => void }[] = [];
  readonly #delay: number;

  constructor(roundTrip = 0, options: ClientOptions = {}) {
    this.#delay = Math.round((roundTrip / 2) * updatesPerSecond);
    this.client = new Client(
      (events) => this.#accept(events),
      options,
      () => this.#updates / updatesPerSecond,
    );
  }

  get tick(): number {
    return 1000 + Math.floor((this.#updates * tickRate) / updatesPerSecond);
  }

  /** `each` stands for the game's frame. */
  run(seconds: number, each?: () => void): void {
    for (let left = Math.round(seconds * updatesPerSecond); left > 0; left--) {
      const before = this.tick;
      this.#updates++;
      const snapshot = this.tick > before ? this.onTick(this.tick) : undefined;
      if (this.tick > before && this.tick % 3 === 0) this.sendPacket({ snapshot: snapshot ?? {} });
      each?.();
      this.client.update();
      while ((this.#inFlight[0]?.due ?? Infinity) <= this.#updates) this.#inFlight.shift()?.deliver();
    }
  }

  /** Time passes while the game does nothing, as it does behind a dialog. */
  stall(seconds: number): void {
    this.#updates += seconds * updatesPerSecond;
  }

  /** In pieces of three bytes, so that every message has to be put together. */
  sendMessage(body: Body): void {
    const connection = this.#connection;
    if (!connection) return;
    if (body.case !== "welcome" && body.case !== "scenery") this.noticesSent++;
    const bytes = new BinaryWriter().bytes(encode(body)).finish();
    const fragments = [];
    for (let at = 0; at < bytes.length; at += 3)
      fragments.push({ offset: BigInt(connection.offset + at), data: bytes.subarray(at, at + 3) });
    connection.offset += bytes.length;
    this.sendPacket({}, fragments.reverse());
  }

  sendWelcome(entity = welcome.entity): void {
    const counts = {
      noticesSent: BigInt(this.noticesSent),
      requestsReceived: BigInt(this.requests.length),
      inputTick: BigInt(this.inputs.at(-1)?.tick ?? 0),
    };
    this.sendMessage({ case: "welcome", value: { ...welcome, ...counts, entity, tick: BigInt(this.tick) } });
  }

  sendPacket(content: PacketContent, fragments: { offset: bigint; data: Uint8Array }[] = []): void {
    const connection = this.#connection;
    if (!connection) return;
    const header = { sequence: BigInt(++connection.sequence), ack: connection.ack, fragments };
    const packet = create(wire.ServerPacketSchema, {
      ...content,
      header,
      tick: BigInt(this.tick),
      arrival: connection.ackTick - this.tick,
    });
    this.#deliverLater(connection, () => connection.events.received(toBinary(wire.ServerPacketSchema, packet)));
  }

  disconnect(): void {
    this.#connection?.events.closed("");
    this.#connection = undefined;
  }

  #deliverLater(connection: FakeConnection, deliver: () => void): void {
    connection.broken ||= !this.reachable;
    if (!connection.broken) this.#inFlight.push({ due: this.#updates + this.#delay, deliver });
  }

  #accept(events: SocketEvents) {
    const connection: FakeConnection = {
      events,
      incoming: [],
      read: 0,
      sequence: 0,
      offset: 0,
      ack: 0n,
      ackTick: 0,
    };
    this.#deliverLater(connection, () => events.opened());
    this.openSockets++;
    return {
      send: (bytes: Uint8Array) =>
        this.#deliverLater(connection, () => this.#read(connection, fromBinary(wire.ClientPacketSchema, bytes))),
      close: () => this.openSockets--,
    };
  }

  #read(connection: FakeConnection, { header, frames }: wire.ClientPacket): void {
    if (!header) throw new Error("a packet has no header");
    this.headers.push(header);
    [connection.ack, connection.ackTick] = [header.sequence, this.tick];
    // A frame is repeated until it is acknowledged.
    for (const { tick, inputs } of frames.filter((frame) => frame.tick > (this.inputs.at(-1)?.tick ?? 0))) {
      for (const { body } of inputs) this.inputs.push({ tick: Number(tick), arrivedAt: this.tick, body });
    }
    for (const { offset, data } of header.fragments) connection.incoming.splice(Number(offset), data.length, ...data);
    for (let bytes; (bytes = nextRequest(connection));) {
      const { tick, message } = fromBinary(wire.RequestSchema, bytes);
      const body = message?.body;
      if (body?.case === "join") {
        this.joins.push(body.value);
        this.#connection = connection;
        this.sendWelcome();
      } else if (body) this.requests.push({ tick: Number(tick), arrivedAt: this.tick, body });
    }
  }
}

/** A client that has been playing for a second. */
export function joined(roundTrip = 0): FakeServer {
  const server = new FakeServer(roundTrip, { name: "ada" });
  server.run(1);
  assert.equal(server.client.status, "playing");
  return server;
}

/** The description of a fixed box. */
export const box = (id: number, position = [0, 0, 0], size = [1, 1, 1]) => ({
  id,
  kind: "solid",
  shape: { type: "box", size },
  motion: { position },
});

export const character = (id: number) => ({
  id,
  kind: "character",
  streamed: true,
  shape: { type: "capsule", radius: 0.3, height: 1.8 },
});

export interface CharacterOnAxis {
  id: number;
  x: number;
  speed?: number;
  carrier?: number;
  teleports?: number;
}

/** Packs whole states of characters that stand on the x axis, in rising order of id. */
export function packStates(...characters: CharacterOnAxis[]): Uint8Array {
  const unsigned = (order: number, value: number) => {
    const digits = (value + 2 ** order).toString(2);
    return "0".repeat(digits.length - 1 - order) + digits;
  };
  const alongX = (order: number, x: number) =>
    "1" + unsigned(order, x < 0 ? -2 * x - 1 : 2 * x) + unsigned(order, 0).repeat(2);
  const entries = characters.map(({ id, x, speed = 0, carrier = 0, teleports = 0 }, index) => {
    const status = [carrier, 0, 1, teleports].map((value) => unsigned(0, value)).join("") + "11";
    const gap = id - (characters[index - 1]?.id ?? 0) - 1;
    return `${unsigned(4, gap)}01${status}${alongX(1, Math.round(speed * 32))}${alongX(0, Math.round(x * 256))}0`;
  });
  return Uint8Array.from(entries.join("").match(/.{1,8}/g) ?? [], (byte) => parseInt(byte.padEnd(8, "0"), 2));
}
