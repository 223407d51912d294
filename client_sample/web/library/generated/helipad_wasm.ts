// The client core, as tools/wasm.sh leaves it. Only Node in a checkout runs this file. The package has one in its place
// that holds the module's bytes (tools/package.ts), and the page has one that downloads them (page/core_module.ts).
export function compiledCore(): WebAssembly.Module {
  const file = new URL("../../node_modules/.generated/helipad.wasm", import.meta.url);
  return new WebAssembly.Module(process.getBuiltinModule("fs").readFileSync(file));
}
