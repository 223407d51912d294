import { BinaryReader } from "@bufbuild/protobuf/wire";

const maxMessageBytes = 16 * 1024 * 1024;

/** Puts the server's fragments in place, and cuts the stream into messages. */
export class IncomingStream {
  #buffer = new Uint8Array(4096);
  #start = 0;
  #end = 0;
  /** The offset in the stream of the byte after `#end`. */
  #received = 0;
  #outOfOrder: { offset: number; data: Uint8Array }[] = [];

  add(offset: number, data: Uint8Array): void {
    const pieces = [...this.#outOfOrder, { offset, data }].sort((a, b) => a.offset - b.offset);
    this.#outOfOrder = [];
    for (const piece of pieces) {
      if (piece.offset > this.#received) this.#outOfOrder.push(piece);
      else this.#append(piece.data.subarray(this.#received - piece.offset));
    }
  }

  /** The next message, if all of it is here. */
  next(): Uint8Array | undefined {
    const unread = this.#buffer.subarray(this.#start, this.#end);
    if (unread.every((byte) => byte >= 0x80)) return undefined; // its length is unfinished
    const reader = new BinaryReader(unread);
    const size = reader.uint32();
    if (size > maxMessageBytes) throw new Error(`a message of ${size} bytes is too large`);
    if (reader.pos + size > unread.length) return undefined;
    this.#start += reader.pos + size;
    return unread.slice(reader.pos, reader.pos + size);
  }

  #append(data: Uint8Array): void {
    if (this.#end + data.length > this.#buffer.length) {
      const unread = this.#buffer.subarray(this.#start, this.#end);
      this.#buffer = new Uint8Array(Math.max(4096, 2 * (unread.length + data.length)));
      this.#buffer.set(unread);
      [this.#start, this.#end] = [0, unread.length];
    }
    this.#buffer.set(data, this.#end);
    this.#end += data.length;
    this.#received += data.length;
  }
}
