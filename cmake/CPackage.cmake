# The C package. `cmake --install` writes what all platforms share, and tools/sdk.sh adds their libraries.

set(libraries "${PROJECT_BINARY_DIR}/lib")
set_target_properties(helipad_c PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${libraries}" LIBRARY_OUTPUT_DIRECTORY "${libraries}" RUNTIME_OUTPUT_DIRECTORY "${libraries}")
if(WIN32)
  # MSVC's names, which MinGW finds too.
  set_target_properties(helipad_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
elseif(LINUX)
  # A library from zig leaves its exit handlers behind when it is unloaded, and the host would crash as it exits.
  target_link_options(helipad_client_core INTERFACE LINKER:-z,nodelete)
elseif(APPLE)
  # zig's linker takes no list of exports here, so nothing else may be visible.
  target_compile_definitions(helipad_core_dependencies INTERFACE BOOST_DISABLE_EXPLICIT_SYMBOL_VISIBILITY)
  add_library(helipad_hidden_new OBJECT core/client/c/hidden_new.cpp)
  target_compile_options(helipad_hidden_new PRIVATE -fvisibility-global-new-delete=force-hidden)
  target_sources(helipad_c PRIVATE $<TARGET_OBJECTS:helipad_hidden_new>)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(helipad-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/helipad-config.cmake "${PROJECT_BINARY_DIR}/helipad-config-version.cmake"
  DESTINATION lib/cmake/helipad)
install(FILES core/client/helipad.h DESTINATION include)
file(GLOB example CONFIGURE_DEPENDS client_sample/c/*.[ch])
install(FILES ${example} client_sample/c/CMakeLists.txt DESTINATION example)
install(FILES LICENSE DESTINATION .)

include(cmake/CoreLicences.cmake)
# Its licence is the comment that it starts with.
file(READ "${HELIPAD_QUICKJS_SOURCE}/quickjs.c" start LIMIT 4000)
string(REGEX REPLACE "\\*/.*" "*/\n" licence "${start}")
file(WRITE "${PROJECT_BINARY_DIR}/quickjs-ng/LICENSE" "${licence}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/quickjs-ng" DESTINATION licenses)
cmake_path(SET zig_environment NORMALIZE "${HELIPAD_ZIG}/../..")
execute_process(COMMAND "${HELIPAD_ZIG}" version OUTPUT_VARIABLE zig_version OUTPUT_STRIP_TRAILING_WHITESPACE)
helipad_install_package_licences("${zig_environment}" zig)
helipad_install_runtime_licences(zig-${zig_version} "${zig_environment}/lib/zig"
  libc/mingw/COPYING libcxx/LICENSE.TXT libcxxabi/LICENSE.TXT libunwind/LICENSE.TXT)
