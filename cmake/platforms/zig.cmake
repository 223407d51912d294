# Any of zig's targets for Linux, Windows or macOS, such as x86_64-windows-gnu. tools/sdk.sh builds them.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HELIPAD_ZIG HELIPAD_ZIG_TARGET)
set(llvm "$ENV{CONDA_PREFIX}/bin/llvm")

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${HELIPAD_ZIG_TARGET}")
if(HELIPAD_ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_RC_COMPILER "${llvm}-windres")
elseif(HELIPAD_ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL "${llvm}-install-name-tool" CACHE FILEPATH "")
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(CMAKE_C_COMPILER "${HELIPAD_ZIG}" cc -target ${HELIPAD_ZIG_TARGET})
set(CMAKE_CXX_COMPILER "${HELIPAD_ZIG}" c++ -target ${HELIPAD_ZIG_TARGET})
set(CMAKE_AR "${llvm}-ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${llvm}-ranlib" CACHE FILEPATH "")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
# zig adds debugging information unless it is told not to.
set(CMAKE_C_FLAGS_INIT -g0)
set(CMAKE_CXX_FLAGS_INIT "-g0 -ffunction-sections -fdata-sections")
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)

# CMake's probes must not link, because zig would spend minutes on a C++ library for their options.
set(CMAKE_C_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_CXX_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
