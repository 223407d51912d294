import { Channel } from "./channel.ts";
import type { Dial, Socket } from "../socket.ts";
import type * as wire from "../wire.ts";

const keepAliveSeconds = 0.1;

/** One socket and its channel. Once it is closed, it delivers no more packets. */
export class Connection {
  readonly channel = new Channel();
  state: "dialling" | "open" | "welcomed" | "closed" = "dialling";
  /** What the other end gave as its reason for closing, if anything. */
  closeReason = "";
  readonly #socket: Socket;
  #sentAt = -Infinity;

  constructor(dial: Dial, opened: () => void, received: (packet: Uint8Array) => void) {
    this.#socket = dial({
      opened: () => {
        if (this.state !== "dialling") return;
        this.state = "open";
        opened();
      },
      received: (packet) => {
        if (this.state !== "closed") received(packet);
      },
      closed: (reason) => {
        if (this.state !== "closed") this.closeReason = reason;
        this.state = "closed";
      },
    });
  }

  /** Sends the frame, and whatever else is due. */
  flush(frame: wire.InputFrame | undefined, now: number): void {
    if (this.state === "dialling" || this.state === "closed") return;
    if (!frame && !this.channel.hasData && now - this.#sentAt < keepAliveSeconds) return;
    this.#sentAt = now;
    this.#socket.send(this.channel.nextPacket(frame, now));
    while (this.channel.hasData) this.#socket.send(this.channel.nextPacket(undefined, now));
  }

  close(): void {
    if (this.state === "closed") return;
    this.state = "closed";
    this.#socket.close();
  }
}
