# WebAssembly, with the toolchain's Emscripten. tools/wasm.sh builds it.
file(GLOB emscripten "$ENV{CONDA_PREFIX}/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake")
include("${emscripten}")

set(CMAKE_CXX_COMPILER_LAUNCHER "$ENV{CONDA_PREFIX}/bin/ccache")
set(CMAKE_CXX_FLAGS "-fwasm-exceptions -flto")
# The module has one thread, never exits, and has a free() that needs no size.
set(CMAKE_CXX_FLAGS_MINSIZEREL "-Oz -DNDEBUG -fno-threadsafe-statics -fno-c++-static-destructors -fno-sized-deallocation")
