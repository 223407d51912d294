import * as c from "../generated/helipad_h.ts";
import type { Dial, Socket } from "../socket.ts";
import type { Command, CoreClient } from "./core_client.ts";

/** Carries out the core's socket commands, and tells it what the sockets do. */
export class Sockets {
  readonly #core: CoreClient;
  readonly #dial: Dial;
  readonly #changed: () => void;
  readonly #open = new Map<number, Socket>();

  /** `changed` is called after each event of a socket. */
  constructor(core: CoreClient, dial: Dial, changed: () => void) {
    this.#core = core;
    this.#dial = dial;
    this.#changed = changed;
  }

  run({ type, socket, packet }: Command): void {
    if (type === c.HELIPAD_COMMAND_OPEN) this.#connect(socket);
    else if (type === c.HELIPAD_COMMAND_SEND) this.#open.get(socket)?.send(packet);
    else if (type === c.HELIPAD_COMMAND_CLOSE) this.#close(socket);
  }

  closeAll(): void {
    for (const number of this.#open.keys()) this.#close(number);
  }

  #connect(number: number): void {
    const report = (event: () => void) => {
      // A socket may go on reporting after it has been closed, when the core may be gone.
      if (!this.#open.has(number)) return;
      try {
        event();
      } catch (error) {
        // The core has refused a packet for its size.
        this.#core.socketClosed(number, String(error));
      }
      this.#changed();
    };
    const socket = this.#dial({
      opened: () => report(() => this.#core.socketOpened(number)),
      received: (packet) => report(() => this.#core.socketReceived(number, packet)),
      closed: (reason) => report(() => this.#core.socketClosed(number, reason)),
    });
    this.#open.set(number, socket);
  }

  #close(number: number): void {
    const socket = this.#open.get(number);
    this.#open.delete(number);
    socket?.close();
  }
}
