find_package(Boost 1.91 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ftxui CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(jwt-cpp CONFIG REQUIRED)
find_package(Jolt CONFIG REQUIRED)

# The packaged Jolt is a Distribution build, but its target picks defines by our build type, and a mismatch aborts.
get_target_property(jolt_defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(GENEX_STRIP "${jolt_defines}" jolt_defines)
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_defines};JPH_NO_DEBUG")

# QuickJS comes without a CMake package.
find_library(QUICKJS_LIBRARY quickjs PATH_SUFFIXES quickjs REQUIRED)
find_path(QUICKJS_INCLUDE_DIR quickjs/quickjs.h REQUIRED)
add_library(QuickJS::QuickJS STATIC IMPORTED)
set_target_properties(QuickJS::QuickJS PROPERTIES
  IMPORTED_LOCATION "${QUICKJS_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${QUICKJS_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES Threads::Threads)
