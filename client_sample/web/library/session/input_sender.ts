import { create, equals, toBinary } from "@bufbuild/protobuf";
import type { Channel } from "./channel.ts";
import { TokenBucket } from "./token_bucket.ts";
import * as wire from "../wire.ts";

const inputKinds = ["steer", "camera", "jump", "ride", "dismount"] as const;
/** Requests that are thinned too. */
const actionKinds = ["interact", "grab", "use"] as const;
type Kind = wire.ClientMessage["body"]["case"];

const maxRequestBytes = 16 * 1024;
const maxTracked = 512;

const isInput = (message: wire.ClientMessage) => inputKinds.some((kind) => kind === message.body.case);
const isHeld = (message: wire.ClientMessage) => message.body.case === "steer" || message.body.case === "camera";

/** Turns a player's messages into stamped frames and requests, thinned to the server's limits. */
export class InputSender {
  readonly #buckets = new Map<Kind, TokenBucket>();
  /** The newest input of each kind that waits for a token or a frame, in the order that they were made. */
  readonly #pending = new Map<Kind, wire.ClientMessage>();
  /** The steer and the camera that the server has. */
  readonly #held = new Map<Kind, wire.ClientMessage>();
  #lastTick = 0;
  /** The last `use` that was sent, if it still stands: the server refuses a repeat. */
  #using: boolean | undefined;
  #unsent: wire.ClientMessage[] = [];
  // These are resent after a lost connection.
  #recentFrames: wire.InputFrame[] = [];
  /** Each with the sequence of the packet that completes it. */
  #undelivered: { message: wire.ClientMessage; packet: number }[] = [];
  #requestsSent = 0;

  enqueue(message: wire.ClientMessage): void {
    const kind = message.body.case;
    if (!isInput(message)) {
      this.#unsent.push(message);
      return;
    }
    // A dismount clears the held inputs before it, so none of those may be delayed until after it.
    if (kind === "dismount") for (const held of ["steer", "camera"] as const) this.#pending.delete(held);
    this.#pending.delete(kind);
    this.#pending.set(kind, message);
  }

  /** On each welcome. `onNewConnection` is false for one that announces a reloaded world. */
  start(welcome: wire.Welcome, onNewConnection: boolean): void {
    const isFirst = this.#buckets.size === 0;
    this.#lastTick = Math.max(this.#lastTick, Number(welcome.inputTick));
    for (const kind of [...inputKinds, ...actionKinds]) {
      const limit = welcome.limits?.[kind];
      if (!limit) continue;
      const bucket = new TokenBucket(limit, welcome.tickRate);
      if (!isFirst || this.#lastTick > 0) bucket.drain(this.#lastTick);
      this.#buckets.set(kind, bucket);
    }
    if (onNewConnection) this.#requeueLost(welcome);
    this.resendHeld();
  }

  /** Call when the server has cleared the held steer and camera, and should get them again. */
  resendHeld(): void {
    for (const [kind, message] of this.#held) if (!this.#pending.has(kind)) this.#pending.set(kind, message);
    this.#held.clear();
  }

  /** Call when the server has cleared them and they no longer apply, so that equal values are sent again. */
  clearHeld(): void {
    this.#held.clear();
  }

  /** Whether nothing has yet been stamped with this tick or a later one. */
  isOpen(tick: number): boolean {
    return tick > this.#lastTick;
  }

  /** For an open tick. Nothing if there is nothing to send. */
  takeFrame(tick: number): wire.InputFrame | undefined {
    const inputs: wire.ClientMessage[] = [];
    for (const [kind, message] of this.#pending) {
      const held = this.#held.get(kind);
      if (!held || !equals(wire.ClientMessageSchema, held, message)) {
        if (this.#buckets.get(kind)?.take(tick) === false) continue;
        inputs.push(message);
        if (isHeld(message)) this.#held.set(kind, message);
        if (kind === "dismount") this.clearHeld();
      }
      this.#pending.delete(kind);
    }
    if (inputs.length === 0) return undefined;
    this.#lastTick = tick;
    const frame = create(wire.InputFrameSchema, { tick: BigInt(tick), inputs });
    if (this.#recentFrames.push(frame) > maxTracked) this.#recentFrames.shift();
    return frame;
  }

  /** Call after `takeFrame`. Their stamp keeps them in order with the inputs, and is when their limits are charged. */
  sendRequests(tick: number, channel: Channel): void {
    for (const message of this.#takeDue(tick)) {
      this.#lastTick = tick;
      const request = create(wire.RequestSchema, { message, tick: BigInt(tick) });
      channel.send(request);
      // The server counts only those that it can read.
      if (message.body.case === "leave" || toBinary(wire.RequestSchema, request).length > maxRequestBytes) continue;
      this.#requestsSent++;
      this.#undelivered.push({ message, packet: channel.lastQueuedSequence });
    }
  }

  /** The server has received this connection's packets up to `sequence`. */
  onPacketAcked(sequence: number): void {
    const first = this.#undelivered.findIndex(({ packet }) => packet > sequence);
    this.#undelivered.splice(0, first < 0 ? Infinity : first);
  }

  // Of the actions over their limits, the newest of each kind stays queued, unless it has been cancelled.
  #takeDue(tick: number): wire.ClientMessage[] {
    const waiting = new Map<Kind, wire.ClientMessage>();
    const due = this.#unsent.filter((message) => {
      const { body } = message;
      const down = body.case === "use" ? body.value.down : undefined;
      waiting.delete(body.case);
      if (body.case === "release") for (const kind of ["grab", "use"] as const) waiting.delete(kind);
      if (body.case === "use" && down === this.#using) return false;
      const lacksItem = down === true && waiting.has("grab");
      if (lacksItem || (down !== false && this.#buckets.get(body.case)?.take(tick) === false)) {
        waiting.set(body.case, message);
        return false;
      }
      if (body.case === "use" || body.case === "grab" || body.case === "release") this.#using = down;
      return true;
    });
    this.#unsent = [...waiting.values()];
    return due;
  }

  #requeueLost({ inputTick, requestsReceived }: wire.Welcome): void {
    const lostInputs = this.#recentFrames.filter((frame) => frame.tick > inputTick).flatMap((frame) => frame.inputs);
    const waiting = [...this.#pending.values()];
    this.#pending.clear();
    for (const message of [...lostInputs, ...waiting]) this.enqueue(message);
    const missed = this.#requestsSent - Number(requestsReceived);
    if (missed > 0) this.#unsent = [...this.#undelivered.slice(-missed).map(({ message }) => message), ...this.#unsent];
    this.#requestsSent = Number(requestsReceived);
    this.#using = undefined;
    this.#recentFrames = [];
    this.#undelivered = [];
  }
}
