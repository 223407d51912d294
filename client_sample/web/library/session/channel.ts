import { create, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { IncomingStream } from "./stream.ts";
import * as wire from "../wire.ts";

const ackWindow = 32;
const maxFragmentBytes = 8192;
const maxTracked = 1024;

/** Numbers and acknowledges the packets of one WebSocket. A WebSocket loses nothing, so nothing is resent. */
export class Channel {
  readonly incoming = new IncomingStream();
  #sequence = 0;
  readonly #sentAt = new Map<number, number>();
  #ack = 0;
  #missing = 0;
  #receivedAt = 0;
  #ackDue = false;
  #offset = 0;
  readonly #unsent: Uint8Array[] = [];

  get hasData(): boolean {
    return this.#ackDue || this.#unsent.length > 0;
  }

  /** The sequence of the packet that will complete what has been sent so far. */
  get lastQueuedSequence(): number {
    return this.#sequence + this.#unsent.length;
  }

  /** False for a duplicate, such as a repeated goodbye. */
  isFresh(header: wire.Header): boolean {
    return Number(header.sequence) > this.#ack;
  }

  /** Returns the send time of the packet that the header acknowledges, unless that was acknowledged before. */
  accept(header: wire.Header, now: number): number | undefined {
    const sequence = Number(header.sequence);
    // A gap is a packet that could not be decoded.
    for (let passed = Math.max(this.#ack, sequence - ackWindow); passed < sequence; passed++) {
      this.#missing = ((this.#missing << 1) | (passed === this.#ack ? 0 : 1)) >>> 0;
    }
    [this.#ack, this.#receivedAt, this.#ackDue] = [sequence, now, true];
    for (const { offset, data } of header.fragments) this.incoming.add(Number(offset), data);

    const sentAt = this.#sentAt.get(Number(header.ack));
    this.#sentAt.delete(Number(header.ack));
    return sentAt;
  }

  send(request: wire.Request): void {
    const bytes = new BinaryWriter().bytes(toBinary(wire.RequestSchema, request)).finish();
    for (let at = 0; at < bytes.length; at += maxFragmentBytes)
      this.#unsent.push(bytes.subarray(at, at + maxFragmentBytes));
  }

  nextPacket(frame: wire.InputFrame | undefined, now: number): Uint8Array<ArrayBuffer> {
    const data = this.#unsent.shift();
    const header = {
      sequence: BigInt(++this.#sequence),
      ack: BigInt(this.#ack),
      missing: this.#missing,
      ackDelayMs: this.#ack > 0 ? Math.round((now - this.#receivedAt) * 1000) : 0,
      fragments: data ? [{ offset: BigInt(this.#offset), data }] : [],
    };
    this.#offset += data?.length ?? 0;
    this.#ackDue = false;
    this.#sentAt.set(this.#sequence, now).delete(this.#sequence - maxTracked);
    return toBinary(wire.ClientPacketSchema, create(wire.ClientPacketSchema, { header, frames: frame ? [frame] : [] }));
  }
}
