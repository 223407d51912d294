# WebAssembly, with the toolchain's Emscripten. tools/wasm.sh builds it.
file(GLOB emscripten "$ENV{CONDA_PREFIX}/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake")
include("${emscripten}")

set(CMAKE_CXX_FLAGS_INIT "-fwasm-exceptions -flto")
