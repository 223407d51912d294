#!/bin/sh
# Builds the client core as WebAssembly if it is stale, and puts it and its licences where the browser client looks for
# them. Expects an active toolchain. Every build folder and npm's scripts share the one result.
set -eu
root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/tools/common.sh"
. "$root/tools/toolchain.sh"

toolchain=${CONDA_PREFIX:-}
[ -x "$toolchain/bin/em++" ] || refuse "Helipad's toolchain is not active; put ./dev exec before the command"
PATH=$toolchain/bin:$PATH
# Emscripten compiles its C and C++ libraries once. It would keep them in the toolchain, which may be read-only.
EM_CACHE=${EM_CACHE:-$(cache_folder)/emscripten-$(printf %s "$toolchain" | cksum | cut -d ' ' -f 1)}
export EM_CACHE

build=$root/build/wasm
web=$root/client_sample/web
node "$web/tools/prepare.ts"
configure wasm "$build"
cmake --build "$build" -- --quiet >&2
cmake -E copy_if_different "$build/helipad.wasm" "$web/node_modules/.generated/helipad.wasm"
cmake --install "$build" --prefix "$web/node_modules/.generated" >/dev/null
