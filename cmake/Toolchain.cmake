# Finds the environment that environment.yml describes. It is remembered, so only the first configure needs it active.
set(HELIPAD_TOOLCHAIN "$ENV{CONDA_PREFIX}" CACHE PATH "The environment made from environment.yml")
string(COMPARE EQUAL "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" top_level)

if(NOT EXISTS "${HELIPAD_TOOLCHAIN}/include/Jolt/Jolt.h")
  unset(HELIPAD_TOOLCHAIN CACHE)
  if(top_level)
    message(FATAL_ERROR
      "Helipad's toolchain is not active. Either let ./dev install and activate it:\n"
      "  ./dev exec cmake --preset release\n"
      "or do so yourself:\n"
      "  micromamba create -f environment.yml && micromamba activate helipad\n")
  endif()

  # Another project's compiler can build the core, with the toolchain's headers and its generator of code.
  message(STATUS "Helipad's toolchain is not active, so helipad::c is its only library. See its docs/c-library.md")
  execute_process(COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/dev" exec printenv CONDA_PREFIX
    OUTPUT_VARIABLE installed OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Helipad builds from source only on Linux, and needs its toolchain, which was not installed. "
      "Its C package works without either: see its docs/c-library.md")
  endif()
  set(HELIPAD_TOOLCHAIN "${installed}" CACHE PATH "The environment made from environment.yml")
  set(HELIPAD_CORE_ONLY ON CACHE BOOL "" FORCE)
endif()

# Another project, and the files in platforms/, choose their own compiler.
if(top_level AND NOT CMAKE_TOOLCHAIN_FILE)
  set(CMAKE_CXX_COMPILER "${HELIPAD_TOOLCHAIN}/bin/clang++" CACHE FILEPATH "The C++ compiler")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${HELIPAD_TOOLCHAIN}/bin/ccache;sloppiness=pch_defines,time_macros"
    CACHE STRING "The compiler cache")
  set(CMAKE_LINKER_TYPE LLD CACHE STRING "The linker")
endif()

# The environment comes first, or FindZLIB and its like take the host's headers.
list(PREPEND CMAKE_PREFIX_PATH "${HELIPAD_TOOLCHAIN}")

# Runs a program with the toolchain active. npm looks for node on the PATH, and the generators of code for protoc.
set(in_toolchain "${CMAKE_COMMAND}" -E env "CONDA_PREFIX=${HELIPAD_TOOLCHAIN}"
  --modify "PATH=path_list_prepend:${HELIPAD_TOOLCHAIN}/bin")
set(NODE_PROGRAM "${HELIPAD_TOOLCHAIN}/bin/node")
set(node ${in_toolchain} "${NODE_PROGRAM}")
