# QuickJS::QuickJS. The toolchain's is for Linux only, so zig compiles quickjs-ng for each of its targets.
if(HELIPAD_ZIG)
  enable_language(C)
  set(sources dtoa.c libregexp.c libunicode.c quickjs.c)
  list(TRANSFORM sources PREPEND "${HELIPAD_QUICKJS_SOURCE}/")
  add_library(helipad_quickjs STATIC ${sources})
  add_library(QuickJS::QuickJS ALIAS helipad_quickjs)
  set_target_properties(helipad_quickjs PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  target_compile_definitions(helipad_quickjs PRIVATE _GNU_SOURCE WIN32_LEAN_AND_MEAN)
  target_compile_options(helipad_quickjs PRIVATE -w -funsigned-char -ffunction-sections -fdata-sections)
  target_include_directories(helipad_quickjs SYSTEM INTERFACE "${HELIPAD_QUICKJS_SOURCE}")
elseif(NOT EMSCRIPTEN)
  # It comes without a CMake package.
  find_package(Threads REQUIRED)
  add_library(QuickJS::QuickJS STATIC IMPORTED)
  set_target_properties(QuickJS::QuickJS PROPERTIES
    IMPORTED_LOCATION "${HELIPAD_TOOLCHAIN}/lib/quickjs/libquickjs.a"
    INTERFACE_INCLUDE_DIRECTORIES "${HELIPAD_TOOLCHAIN}/include/quickjs"
    INTERFACE_LINK_LIBRARIES Threads::Threads)
endif()
