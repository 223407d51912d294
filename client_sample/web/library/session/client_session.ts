import { create, fromBinary } from "@bufbuild/protobuf";
import { Connection } from "./connection.ts";
import { InputSender } from "./input_sender.ts";
import { Timeline } from "../timeline/timeline.ts";
import type { Dial } from "../socket.ts";
import * as wire from "../wire.ts";

export type Status = "joining" | "playing" | "resuming" | "ended";

export interface Ending {
  /** REASON_UNSPECIFIED if the server said no goodbye. */
  reason: wire.Goodbye_Reason;
  detail: string;
}

export interface Stats {
  /** Seconds: the median of the last few. */
  roundTrip: number;
  bytesReceived: number;
  snapshots: number;
  corruptPackets: number;
  resumes: number;
  /** Events, answers and refusals that a resume could not bring back. */
  noticesLost: number;
}

const Reason = wire.Goodbye_Reason;
const protocolVersion = 1;
// All in seconds.
const silenceBeforeResume = 3;
const welcomeTimeout = 5;
const reconnectInterval = 0.7;
// Longer than the server waits for a player, because the server's timer stops while the server is paused.
const resumeTimeout = 60;
const leaveTimeout = 1;
const maxCountedPause = 0.25;
const steerTimeout = 3;

/** The client's side of the protocol, from the join through any resumes to the end. Client wraps it. */
export class ClientSession {
  status: Status = "joining";
  welcome: wire.Welcome | undefined;
  timeline: Timeline | undefined;
  ending: Ending | undefined;
  notices: number;
  readonly sender = new InputSender();
  readonly stats: Stats = {
    roundTrip: 0,
    bytesReceived: 0,
    snapshots: 0,
    corruptPackets: 0,
    resumes: 0,
    noticesLost: 0,
  };
  /** For the caller to take. */
  readonly messages: wire.ServerMessage[] = [];

  readonly #dial: () => Connection;
  readonly #join: wire.Join;
  readonly #roundTrips: number[] = [];
  #connection: Connection;
  #updatedAt: number;
  #receivedAt: number;
  #connectionAge = 0;
  #silence = 0;
  #leavingSince: number | undefined;

  /** `changed` is called after each event of a socket. */
  constructor(dial: Dial, join: wire.Join, clock: () => number, changed: () => void) {
    this.#join = join;
    this.notices = Number(join.noticesReceived ?? 0);
    this.#updatedAt = this.#receivedAt = clock();
    const opened = () => {
      this.#sendJoin();
      changed();
    };
    const received = (packet: Uint8Array) => {
      this.#receive(packet, clock());
      changed();
    };
    this.#dial = () => new Connection(dial, opened, received);
    this.#connection = this.#dial();
  }

  update(now: number): void {
    if (this.status === "ended") return;
    const elapsed = now - this.#updatedAt;
    this.#updatedAt = now;
    // While this program is stalled it reads no packets, which must not count as the server's silence.
    const counted = Math.min(elapsed, maxCountedPause);
    this.#silence += counted;
    this.#connectionAge += counted;
    if (elapsed > steerTimeout - 1) this.sender.resendHeld();
    this.#checkConnection(now);
    this.#send(now);
  }

  leave(now: number): void {
    if (this.#leavingSince !== undefined) return;
    this.#leavingSince = now;
    this.sender.enqueue(create(wire.ClientMessageSchema, { body: { case: "leave", value: {} } }));
  }

  #send(now: number): void {
    let frame: wire.InputFrame | undefined;
    if (this.#connection.state === "welcomed" && this.timeline) {
      const tick = Math.ceil(this.timeline.inputTick(now));
      const isOpen = this.sender.isOpen(tick);
      if (isOpen) frame = this.sender.takeFrame(tick);
      if (frame) this.timeline.predictor?.record(frame);
      if (isOpen) this.sender.sendRequests(tick, this.#connection.channel);
    }
    this.#connection.flush(frame, now);
  }

  #sendJoin(): void {
    const value = { ...this.#join, protocol: protocolVersion };
    if (this.welcome) {
      [value.resume, value.noticesReceived] = [this.welcome.resumeToken, BigInt(this.notices)];
      [value.room, value.create] = [this.welcome.room, undefined];
    }
    this.#connection.channel.send(create(wire.RequestSchema, { message: { body: { case: "join", value } } }));
  }

  #checkConnection(now: number): void {
    const connection = this.#connection;
    if (connection.state === "welcomed" ? this.#silence > silenceBeforeResume : this.#connectionAge > welcomeTimeout)
      connection.close();
    const closed = connection.state === "closed";
    if (this.#leavingSince !== undefined && (closed || now - this.#leavingSince > leaveTimeout)) {
      this.#end(Reason.LEFT, "left");
    } else if (closed && this.status === "joining") {
      this.#end(
        Reason.REASON_UNSPECIFIED,
        connection.closeReason || "the server could not be reached, or refused the connection",
      );
    } else if (closed && this.status === "resuming" && now - this.#receivedAt > resumeTimeout) {
      this.#end(Reason.REASON_UNSPECIFIED, "the connection was lost, and the server did not come back");
    } else if (closed) {
      this.status = "resuming";
      if (this.#connectionAge >= reconnectInterval) [this.#connection, this.#connectionAge] = [this.#dial(), 0];
    }
  }

  #receive(bytes: Uint8Array, now: number): void {
    this.stats.bytesReceived += bytes.length;
    try {
      this.#handlePacket(fromBinary(wire.ServerPacketSchema, bytes), now);
    } catch (error) {
      this.#end(Reason.REASON_UNSPECIFIED, `the server sent something that cannot be read (${String(error)})`);
    }
  }

  #handlePacket({ header, snapshot, goodbye, arrival, ...packet }: wire.ServerPacket, now: number): void {
    const { channel } = this.#connection;
    if (!header || !channel.isFresh(header)) return;
    const tick = Number(packet.tick);
    // The server uses acknowledged states as baselines, so a packet that cannot be decoded is not acknowledged.
    const states = snapshot && this.timeline?.world.decode(tick, snapshot.states);
    if (snapshot && !states) {
      this.stats.corruptPackets++;
      return;
    }

    [this.#receivedAt, this.#silence] = [now, 0];
    const sentAt = channel.accept(header, now);
    if (this.#connection.state === "welcomed") this.sender.onPacketAcked(Number(header.ack));
    if (states) this.timeline?.applySnapshot(tick, states, now);
    if (snapshot && !snapshot.partial) this.stats.snapshots++;
    for (let bytes; (bytes = channel.incoming.next());)
      this.#handleMessage(fromBinary(wire.ServerMessageSchema, bytes), now);
    if (sentAt !== undefined) {
      if (this.#connection.state === "welcomed") this.timeline?.observeArrival(sentAt, tick + arrival);
      this.#recordRoundTrip(now - sentAt - header.ackDelayMs / 1000);
    }
    if (goodbye) this.#handleGoodbye(goodbye);
  }

  #handleMessage(message: wire.ServerMessage, now: number): void {
    const { body } = message;
    if (body.case === "welcome") this.#handleWelcome(body.value, now);
    else if (body.case === "scenery") this.timeline?.world.applyScenery(body.value);
    // Whatever a later server adds to the stream is a notice too.
    else if (this.#connection.state === "welcomed") this.notices++;

    const event = body.case === "event" ? body.value.body : undefined;
    if (event?.case === "dismounted" && event.value.player === this.welcome?.entity) this.sender.clearHeld();
    this.messages.push(message);
  }

  #handleWelcome(welcome: wire.Welcome, now: number): void {
    if (welcome.snapshotRate === 0 || welcome.snapshotRate > welcome.tickRate) throw new Error("impossible rates");
    if (this.status === "resuming") this.stats.resumes++;
    this.sender.start(welcome, this.#connection.state !== "welcomed");
    this.#connection.state = "welcomed";
    this.status = "playing";
    this.welcome = welcome;
    this.notices = Number(welcome.noticesSent);
    this.stats.noticesLost += Number(welcome.noticesLost);
    this.timeline = new Timeline(welcome, now);
  }

  #handleGoodbye({ reason, detail }: wire.Goodbye): void {
    const mayResume = this.status !== "joining" && (reason === Reason.TIMED_OUT || reason === Reason.TOO_SLOW);
    if (mayResume) this.#connection.close();
    else this.#end(reason, detail);
  }

  #recordRoundTrip(seconds: number): void {
    const maxSamples = 15;
    if (this.#roundTrips.push(Math.max(seconds, 0)) > maxSamples) this.#roundTrips.shift();
    this.stats.roundTrip = this.#roundTrips.toSorted((a, b) => a - b)[this.#roundTrips.length >> 1] ?? 0;
  }

  #end(reason: wire.Goodbye_Reason, detail: string): void {
    this.status = "ended";
    this.ending ??= { reason, detail };
    this.#connection.close();
  }
}
