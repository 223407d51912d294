// Packed states, as docs/reference/snapshots.md specifies them.

type Triple = readonly [number, number, number];

/** Quantized, as on the wire. */
export interface EntityState {
  position: Triple;
  velocity: Triple;
  rotation: Triple;
  omitted: number;
  carrier: number;
  seat: number;
  stance: number;
  teleports: number;
}

export const maxBaselineAge = 120;

const maxId = 2 ** 32 - 1;
const zeros: Triple = [0, 0, 0];
const emptyState: EntityState = {
  position: zeros,
  velocity: zeros,
  rotation: zeros,
  omitted: 3,
  carrier: 0,
  seat: 0,
  stance: 0,
  teleports: 0,
};

class CorruptStateError extends Error {}

function requireWithin(largest: number, value: number): number {
  if (Math.abs(value) > largest) throw new CorruptStateError();
  return value;
}

// Codes reach 40 bits, past JavaScript's bit operators, so it multiplies instead of shifting.
class BitReader {
  readonly #bytes: Uint8Array;
  #read = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get atEnd(): boolean {
    const left = this.#bytes.length * 8 - this.#read;
    return left < 8 && ((this.#bytes.at(-1) ?? 0) & ((1 << left) - 1)) === 0;
  }

  bit(): number {
    const byte = this.#bytes[this.#read >>> 3];
    if (byte === undefined) throw new CorruptStateError();
    return (byte >>> (7 - (this.#read++ & 7))) & 1;
  }

  unsigned(order: number): number {
    const longest = 40;
    let width = order;
    while (this.bit() === 0) requireWithin(longest, ++width);
    let value = 1;
    while (width-- > 0) value = value * 2 + this.bit();
    return value - 2 ** order;
  }

  signed(order: number): number {
    const code = this.unsigned(order);
    return code % 2 === 0 ? code / 2 : -(code + 1) / 2;
  }

  triple(order: number, guess: Triple, largest: number): Triple {
    const corrected = this.bit() === 1;
    const next = (guessed: number) => requireWithin(largest, corrected ? guessed + this.signed(order) : guessed);
    return [next(guess[0]), next(guess[1]), next(guess[2])];
  }
}

function readState(bits: BitReader, baseline: EntityState, age: number, tickRate: number): EntityState {
  const state = { ...baseline };
  if (bits.bit() === 1) {
    state.carrier = requireWithin(maxId, bits.unsigned(0));
    state.seat = requireWithin(maxId, bits.unsigned(0));
    state.stance = requireWithin(4, bits.unsigned(0));
    state.teleports = requireWithin(255, bits.unsigned(0));
    state.omitted = bits.bit() * 2 + bits.bit();
  }
  state.velocity = bits.triple(1, baseline.velocity, 2 ** 20);
  const guess = (axis: 0 | 1 | 2) =>
    baseline.position[axis] +
    Math.floor((8 * age * (baseline.velocity[axis] + state.velocity[axis]) + tickRate) / (2 * tickRate));
  state.position = bits.triple(0, [guess(0), guess(1), guess(2)], 2 ** 30);
  state.rotation = bits.triple(1, baseline.rotation, 725);
  return state;
}

/** By id. Nothing if the bytes are corrupt, or refer to a baseline that is missing. */
export function decodeStates(
  bytes: Uint8Array,
  tickRate: number,
  findBaseline: (id: number, age: number) => EntityState | undefined,
): Map<number, EntityState> | undefined {
  const bits = new BitReader(bytes);
  const states = new Map<number, EntityState>();
  try {
    for (let id = 0, age = 0; !bits.atEnd;) {
      id = requireWithin(maxId, id + 1 + bits.unsigned(4));
      if (bits.bit() === 1) age = requireWithin(maxBaselineAge, bits.unsigned(2));
      const baseline = age === 0 ? emptyState : findBaseline(id, age);
      if (!baseline) return undefined;
      states.set(id, readState(bits, baseline, age, tickRate));
    }
  } catch (error) {
    if (error instanceof CorruptStateError) return undefined;
    throw error;
  }
  return states;
}
