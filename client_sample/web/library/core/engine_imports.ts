// What core/controller/hosted/hosted_engine.cpp imports.
import type { CoreInstance } from "./instance.ts";
import type { Engine, Reply } from "./quickjs.ts";

interface LoadedQuickJs {
  prelude: string[];
  create(maxHeapBytes: number, maxStackBytes: number): Engine;
}

const [returned, interrupted, broken] = [0, 1, 2];

let loading: Promise<void> | undefined;
let quickJs: LoadedQuickJs | undefined;
const engines = new Map<number, Engine>();
let lastNumber = 0;

/** Until this has resolved, a body that has a controller is interpolated. After a failure, a new call tries again. */
export function loadEngine(): Promise<void> {
  return (loading ??= import("./quickjs.ts")
    .then(async ({ Engine, loadQuickJs, prelude }) => {
      const module = await loadQuickJs();
      quickJs = { prelude, create: (heap, stack) => new Engine(module, heap, stack) };
    })
    .catch((error: unknown) => {
      loading = undefined;
      console.warn("Helipad cannot predict this world's controllers, because QuickJS did not load.", error);
    }));
}

/** Nothing may be thrown through the core. QuickJS's memory cannot be trusted after a failure, so all of it goes. */
function guarded<Result>(work: () => Result | undefined): Result | undefined {
  try {
    const result = work();
    if (result !== undefined) return result;
  } catch {
    // It has trapped, or has overflowed the host's stack.
  }
  [loading, quickJs] = [undefined, undefined];
  engines.clear();
  void loadEngine();
  return undefined;
}

export function engineImports(instance: () => CoreInstance) {
  const statusOf = (number: number, text: number, work: (engine: Engine) => Reply): number => {
    const engine = engines.get(number);
    const reply = engine && guarded(() => work(engine));
    if (!reply) return broken;
    const pointer = reply.text === "" ? 0 : instance().giveText(reply.text);
    instance().view.setUint32(text >>> 0, pointer, true);
    return reply.interrupted ? interrupted : returned;
  };

  return {
    isLoaded: () => quickJs !== undefined,
    preludePart(index: number): number {
      const part = quickJs?.prelude[index];
      return part === undefined ? 0 : instance().giveText(part);
    },
    create(maxHeapBytes: number, maxStackBytes: number): number {
      const engine = quickJs && guarded(() => quickJs?.create(maxHeapBytes, maxStackBytes));
      if (engine) engines.set(++lastNumber, engine);
      return engine ? lastNumber : 0;
    },
    destroy(number: number): void {
      const engine = engines.get(number);
      if (!engine) return;
      guarded(() => {
        engine.dispose();
        return engines.delete(number);
      });
    },
    evaluate: (number: number, script: number, polls: number, text: number) =>
      statusOf(number, text, (engine) => engine.evaluate(instance().readText(script >>> 0), polls)),
    call: (number: number, data: number, size: number, callback: number, polls: number, text: number) =>
      statusOf(number, text, (engine) => {
        const core = instance();
        const frame = core.readBytes({ data: data >>> 0, size });
        const reply = engine.call(frame, (ray) => core.castRay(callback, ray), polls);
        core.writeBytes(data >>> 0, frame);
        return reply;
      }),
  };
}
