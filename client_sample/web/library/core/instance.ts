import type { JsonValue } from "@bufbuild/protobuf";
import * as c from "../generated/helipad_h.ts";
import { compiledCore } from "../generated/helipad_wasm.ts";
import { encodeValue } from "./encode_value.ts";
import { engineImports } from "./engine_imports.ts";

interface Exports extends c.Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(pointer: number): void;
  castRay(callback: number, bytes: number, size: number): void;
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The running WebAssembly module, and the copying to and from its memory. */
export class CoreInstance {
  static #shared: CoreInstance | undefined;

  readonly functions: Exports;
  #view: DataView;
  readonly #temporaries: number[] = [];

  /** All clients share one. It is made when the first of them is. */
  static get shared(): CoreInstance {
    try {
      return (CoreInstance.#shared ??= new CoreInstance());
    } catch (cause) {
      throw new Error(`could not load Helipad's WebAssembly module: ${String(cause)}`, { cause });
    }
  }

  private constructor() {
    const imports = {
      env: { emscripten_notify_memory_growth: () => undefined },
      engine: engineImports(() => this),
      json: { encode: this.#encodeJson.bind(this) },
    };
    this.functions = new WebAssembly.Instance(compiledCore(), imports).exports as unknown as Exports;
    this.functions._initialize();
    this.#view = new DataView(this.functions.memory.buffer);
  }

  /** For core/client/json/hosted_value_text.cpp. */
  #encodeJson(text: number, size: number, maxDepth: number, out: number): number {
    const json = decoder.decode(this.readBytes({ data: text >>> 0, size }));
    const bytes = encodeValue(JSON.parse(json) as JsonValue, maxDepth);
    const pointer = this.putBytes(bytes);
    this.view.setUint32(out >>> 0, pointer, true);
    return bytes.length;
  }

  /** Any call may grow the memory, which detaches its views, so keep none across a call. */
  get view(): DataView {
    const { buffer } = this.functions.memory;
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  }

  /** Makes a call, and then frees what was allocated for it. These calls do not nest. */
  call<Result>(body: (functions: Exports) => Result): Result {
    try {
      return body(this.functions);
    } finally {
      for (let pointer; (pointer = this.#temporaries.pop());) this.functions.free(pointer);
    }
  }

  /** Throws if a function has failed: a RangeError if its arguments were at fault. */
  check(result: number): void {
    if (result === c.HELIPAD_OK) return;
    const isRange = result !== c.HELIPAD_ERROR_INTERNAL && result !== c.HELIPAD_ERROR_HANDLE;
    throw new (isRange ? RangeError : Error)(this.readText(this.functions.helipad_last_error() >>> 0));
  }

  /** The memory lasts until the end of the `call`. So does that of each `put`, which gives null for no value. */
  allocate(size: number): number {
    const pointer = this.functions.malloc(Math.max(size, 1)) >>> 0;
    if (pointer === 0) throw new RangeError("Helipad's WebAssembly module is out of memory");
    this.#temporaries.push(pointer);
    return pointer;
  }

  put<Value>(struct: c.Struct<Value>, value: Value | null | undefined): number {
    if (value === undefined || value === null) return 0;
    const pointer = this.allocate(struct.size);
    struct.write(this.view, pointer, value);
    return pointer;
  }

  putBytes(bytes: Uint8Array): number {
    const pointer = this.allocate(bytes.length);
    this.writeBytes(pointer, bytes);
    return pointer;
  }

  writeBytes(pointer: number, bytes: Uint8Array): void {
    new Uint8Array(this.view.buffer).set(bytes, pointer);
  }

  /** The core frees it. It is null if memory has run out. */
  giveText(text: string): number {
    const bytes = encoder.encode(`${text}\0`);
    const pointer = this.functions.malloc(bytes.length) >>> 0;
    if (pointer !== 0) this.writeBytes(pointer, bytes);
    return pointer;
  }

  /** For a controller's step, and so within a `call`. It replaces the question in `ray` with the answer. */
  castRay(callback: number, ray: Uint8Array): void {
    const data = this.putBytes(ray);
    this.functions.castRay(callback, data, ray.length);
    ray.set(new Uint8Array(this.view.buffer, data, ray.length));
  }

  putDoubles(numbers: readonly number[]): number {
    const pointer = this.allocate(Float64Array.BYTES_PER_ELEMENT * numbers.length);
    new Float64Array(this.view.buffer, pointer, numbers.length).set(numbers);
    return pointer;
  }

  putText(text: string | null | undefined): number {
    if (text === undefined || text === null) return 0;
    const bytes = encoder.encode(`${text}\0`);
    if (bytes.indexOf(0) < bytes.length - 1) throw new RangeError("a text may not contain the character U+0000");
    return this.putBytes(bytes);
  }

  readArray<Value>(struct: c.Struct<Value>, pointer: number, count: number): Value[] {
    const { view } = this;
    const values: Value[] = [];
    for (let index = 0; index < count; index++) values.push(struct.read(view, pointer + index * struct.size));
    return values;
  }

  readBytes({ data, size }: c.HelipadBytes): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.view.buffer, data, size).slice();
  }

  readText(pointer: number): string {
    const bytes = new Uint8Array(this.view.buffer, pointer);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
