// vite.config.ts puts this in the place of library/generated/helipad_wasm.ts. As a file of its own, the module is a
// smaller download than inside the JavaScript, and the browser compiles it while it arrives.
let compiled: WebAssembly.Module | undefined;

/** Await this before making a client. */
export async function downloadCore(): Promise<void> {
  const response = fetch(new URL("../node_modules/.generated/helipad.wasm", import.meta.url));
  compiled = await WebAssembly.compileStreaming(response);
}

export function compiledCore(): WebAssembly.Module {
  if (!compiled) throw new Error("it has not been downloaded");
  return compiled;
}
