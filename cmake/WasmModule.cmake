# helipad.wasm: helipad.h as a module that needs none of Emscripten's JavaScript.

set(header "${PROJECT_SOURCE_DIR}/core/client/helipad.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" exports REGEX "^HELIPAD_API ")
list(JOIN exports " " exports)
string(REGEX MATCHALL "helipad_[a-z0-9_]+" exports "${exports}")
# JavaScript reads Protocol Buffers itself, so the code that prints messages as JSON stays out.
list(FILTER exports EXCLUDE REGEX "_json$")
list(APPEND exports malloc free)
list(JOIN exports ",_" exports)

add_executable(helipad_linked $<TARGET_OBJECTS:helipad_c>)
set_target_properties(helipad_linked PROPERTIES SUFFIX .wasm)
target_link_libraries(helipad_linked PRIVATE helipad::c)
target_link_options(helipad_linked PRIVATE
  # At a higher level Emscripten runs wasm-opt with options that conda-forge's does not have, so we run it below.
  -O1 --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=_${exports} -sAUTO_NATIVE_LIBRARIES=0 --profiling-funcs
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB
  # With the stack first, an overflow traps and overwrites nothing.
  -sSTACK_SIZE=1MB -Wl,--stack-first)

add_custom_command(OUTPUT helipad.wasm
  COMMAND "${HELIPAD_TOOLCHAIN}/bin/wasm-opt" -Os --strip-debug --strip-producers --strip-target-features
    --enable-exception-handling --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext
    --enable-mutable-globals --enable-multivalue --enable-reference-types
    $<TARGET_FILE:helipad_linked> -o helipad.wasm
  DEPENDS helipad_linked
  VERBATIM)
add_custom_target(helipad_module ALL DEPENDS helipad.wasm)
