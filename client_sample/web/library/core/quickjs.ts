// Runs controllers, as core/controller/engine.hpp describes. Only a world that has one loads this file.
import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";

export { prelude } from "../generated/controller_prelude.ts";

/** Undefined if the engine has run out of memory, or failed in another way. */
export type Reply = { interrupted: boolean; text: string } | undefined;
/** Replaces a ray's question with its answer. */
export type CastRay = (ray: Uint8Array) => void;

const pagesPerMiB = 16;

export function loadQuickJs(): Promise<QuickJSWASMModule> {
  // This build of QuickJS limits only the size of each allocation, so the module's memory is what limits their sum.
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * pagesPerMiB, maximum: 256 * pagesPerMiB });
  return newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
}

/** One runtime, which is given nothing but the function that casts rays. */
export class Engine {
  readonly #context: QuickJSContext;
  readonly #castRayFunction: QuickJSHandle;
  #function: QuickJSHandle | undefined;
  #castRay: CastRay = () => undefined;
  #pollsLeft = 0;

  constructor(quickJs: QuickJSWASMModule, memoryLimitBytes: number, maxStackSizeBytes: number) {
    const interruptHandler = () => --this.#pollsLeft <= 0;
    const runtime = quickJs.newRuntime({ memoryLimitBytes, maxStackSizeBytes, interruptHandler });
    const intrinsics = { BaseObjects: true, Eval: true, JSON: true, Proxy: true, MapSet: true, TypedArrays: true };
    const context = (this.#context = runtime.newContext({ intrinsics }));
    this.#castRayFunction = context.newFunction("castRay", (buffer) => {
      const ray = context.getArrayBuffer(buffer).consume(({ value }) => value.slice());
      this.#castRay(ray);
      return context.newArrayBuffer(ray.buffer);
    });
  }

  dispose(): void {
    const { runtime } = this.#context;
    for (const owned of [this.#function, this.#castRayFunction, this.#context, runtime]) owned?.dispose();
  }

  evaluate(script: string, polls: number): Reply {
    this.#pollsLeft = polls;
    const result = this.#context.evalCode(script, "prelude", { type: "global" });
    if (result.error) return this.#replyToError(result.error);
    this.#function = result.value;
    return { interrupted: false, text: "" };
  }

  /** It changes `frame`. */
  call(frame: Uint8Array<ArrayBuffer>, castRay: CastRay, polls: number): Reply {
    const context = this.#context;
    [this.#castRay, this.#pollsLeft] = [castRay, polls];
    return context.newArrayBuffer(frame.buffer).consume((buffer) => {
      const step = this.#function ?? context.undefined;
      const result = context.callFunction(step, context.undefined, [buffer, this.#castRayFunction]);
      if (result.error) return this.#replyToError(result.error);
      context.getArrayBuffer(buffer).consume((bytes) => frame.set(bytes.value));
      return { interrupted: false, text: this.#takeText(result.value) };
    });
  }

  #replyToError(error: QuickJSHandle): Reply {
    return error.consume(() =>
      this.#pollsLeft > 0
        ? undefined
        : { interrupted: true, text: this.#takeText(this.#context.getProp(error, "stack")) },
    );
  }

  #takeText(value: QuickJSHandle): string {
    return value.consume(() => (this.#context.typeof(value) === "string" ? this.#context.getString(value) : ""));
  }
}
