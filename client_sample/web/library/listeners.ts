import type { Message } from "./decode.ts";

export type Listener = (message: Message) => void;

// For each kind of message, so that a large level cannot crowd out the events.
const maxKeptBytes = 1 << 20;
// What a small message takes in memory, beyond its size on the wire.
const overheadBytes = 256;

/** Gives each message to the listeners, in order. Messages that come before the first listener wait for it. */
export class Listeners {
  readonly #listeners = new Set<Listener>();
  #waiting: Message[] = [];
  /** Undefined once there has been a listener. */
  #keptBytes: Map<Message["case"], number> | undefined = new Map();
  #delivering = false;

  add(listener: Listener): () => void {
    this.#listeners.add(listener);
    this.#keptBytes = undefined;
    // Not at once, so that the caller can first add other listeners, and gets the function that removes this one.
    if (this.#waiting.length > 0) queueMicrotask(() => this.deliver());
    return () => void this.#listeners.delete(listener);
  }

  push(message: Message, bytes: number): void {
    const kept = (this.#keptBytes?.get(message.case) ?? 0) + bytes + overheadBytes;
    this.#keptBytes?.set(message.case, kept);
    if (this.#keptBytes ? kept <= maxKeptBytes : this.#listeners.size > 0) this.#waiting.push(message);
  }

  /** If a listener throws, the other calls are still made, and then the first error is thrown. */
  deliver(): void {
    if (this.#delivering || this.#waiting.length === 0 || this.#listeners.size === 0) return;
    this.#delivering = true;
    const errors: unknown[] = [];
    let delivered = 0;
    // A listener that updates the client adds to the list, and this loop gets to those too.
    for (const message of this.#waiting) {
      if (this.#listeners.size === 0) break;
      delivered++;
      for (const listener of [...this.#listeners]) {
        try {
          if (this.#listeners.has(listener)) listener(message);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    this.#waiting = this.#waiting.slice(delivered);
    this.#delivering = false;
    if (errors.length > 0) throw errors[0];
  }
}
