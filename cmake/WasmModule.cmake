# helipad.wasm: helipad.h as a module that needs none of Emscripten's JavaScript.

set(header "${PROJECT_SOURCE_DIR}/core/client/helipad.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" exports REGEX "^HELIPAD_API ")
list(JOIN exports " " exports)
string(REGEX MATCHALL "helipad_[a-z0-9_]+" exports "${exports}")
# JavaScript reads Protocol Buffers itself, so the code that prints messages as JSON stays out.
list(FILTER exports EXCLUDE REGEX "_(json|description|public_state|shared|joints)$")
list(APPEND exports malloc free)
list(JOIN exports ",_" exports)

add_executable(helipad_linked $<TARGET_OBJECTS:helipad_c>)
set_target_properties(helipad_linked PROPERTIES SUFFIX .wasm)
target_link_libraries(helipad_linked PRIVATE helipad::c)
target_link_options(helipad_linked PRIVATE
  # At a higher level Emscripten runs wasm-opt with options that conda-forge's does not have, so we run it below.
  -O1 --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=_${exports} -sAUTO_NATIVE_LIBRARIES=0 --profiling-funcs
  # Inlining a function into its only caller saves bytes, but the result compresses worse. This cancels LLVM's bonus of
  # 15,000 for doing so.
  -Wl,-mllvm,-inline-threshold=-14950,-mllvm,-enable-merge-functions
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB
  # With the stack first, an overflow traps and overwrites nothing.
  -sSTACK_SIZE=1MB -Wl,--stack-first)

# Sorting by name puts a template's copies side by side, where gzip finds them.
add_custom_command(OUTPUT helipad.wasm
  COMMAND "${HELIPAD_TOOLCHAIN}/bin/wasm-opt" -Oz --one-caller-inline-max-function-size=20 --low-memory-unused
    --reorder-functions-by-name --strip-debug --strip-producers --strip-target-features
    --enable-exception-handling --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext
    --enable-mutable-globals --enable-multivalue --enable-reference-types
    $<TARGET_FILE:helipad_linked> -o helipad.wasm
  DEPENDS helipad_linked
  VERBATIM)
add_custom_target(helipad_module ALL DEPENDS helipad.wasm)

include(cmake/CoreLicences.cmake)
helipad_install_package_licences("${HELIPAD_TOOLCHAIN}" emscripten)
helipad_install_runtime_licences(emscripten-${EMSCRIPTEN_VERSION} "${EMSCRIPTEN_ROOT_PATH}/system/lib"
  compiler-rt/LICENSE.TXT libc/musl/COPYRIGHT libcxx/LICENSE.TXT libcxxabi/LICENSE.TXT libunwind/LICENSE.TXT)
