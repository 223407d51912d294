# The core's libraries as headers alone, which serve any platform. They get a folder of their own, because the
# toolchain's other headers are for Linux.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}")

function(helipad_header_library target folder)
  file(CREATE_LINK "${HELIPAD_TOOLCHAIN}/include/${folder}" "${headers}/${folder}" SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${headers}")
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

# The definitions keep streams and locales out.
helipad_header_library(Boost::headers boost)
helipad_header_library(fmt::fmt fmt FMT_HEADER_ONLY FMT_OPTIMIZE_SIZE=2)
helipad_header_library(nlohmann_json::nlohmann_json nlohmann JSON_NO_IO)
