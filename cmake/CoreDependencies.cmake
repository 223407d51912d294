# Boost, fmt and nlohmann_json as headers alone, which serve any platform. They get a folder of their own, because the
# toolchain's other headers are for Linux.
set(headers "${PROJECT_BINARY_DIR}/dependencies")
file(MAKE_DIRECTORY "${headers}")
foreach(folder IN ITEMS boost fmt nlohmann)
  file(CREATE_LINK "${HELIPAD_TOOLCHAIN}/include/${folder}" "${headers}/${folder}" SYMBOLIC)
endforeach()

add_library(helipad_core_dependencies INTERFACE IMPORTED)
target_include_directories(helipad_core_dependencies INTERFACE "${headers}")
# These keep streams and locales out.
target_compile_definitions(helipad_core_dependencies INTERFACE FMT_HEADER_ONLY FMT_OPTIMIZE_SIZE=2 JSON_NO_IO)
