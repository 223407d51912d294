# ${page_module} is the client core as WebAssembly. It needs another compiler, and so a build folder of its own.
set(page_module "${PROJECT_SOURCE_DIR}/client_sample/web/node_modules/.generated/helipad.wasm")
file(GLOB_RECURSE core_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/core/*" "${PROJECT_SOURCE_DIR}/cmake/*")

add_custom_command(OUTPUT "${page_module}"
  COMMAND ${in_toolchain} sh "${PROJECT_SOURCE_DIR}/tools/wasm.sh"
  DEPENDS ${core_files} "${PROJECT_SOURCE_DIR}/CMakeLists.txt" "${PROJECT_BINARY_DIR}/generated/protocol/helipad.wire.cpp"
  COMMENT "Building the client core as WebAssembly"
  VERBATIM)
add_custom_target(helipad_page_module DEPENDS "${page_module}")
# The codec's generator installs the npm packages, which two commands must not do at once.
add_dependencies(helipad_page_module helipad_codec)
