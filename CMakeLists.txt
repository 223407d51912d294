cmake_minimum_required(VERSION 3.25)
include(cmake/Toolchain.cmake)
project(Helipad VERSION 0.1.0 LANGUAGES CXX)

option(HELIPAD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HELIPAD_CORE_ONLY "Build only the library of helipad.h, which needs no compiled dependency" OFF)

if(HELIPAD_CORE_ONLY)
  include(cmake/CoreDependencies.cmake)
else()
  include(cmake/ClientDependencies.cmake)
endif()
include(cmake/Targets.cmake)
include(cmake/QuickJS.cmake)

add_subdirectory(core)

if(HELIPAD_CORE_ONLY)
  if(PROJECT_IS_TOP_LEVEL AND EMSCRIPTEN)
    include(cmake/WasmModule.cmake)
  elseif(HELIPAD_ZIG)
    include(cmake/CPackage.cmake)
    add_subdirectory(client_sample/godot/extension)
  endif()
  return()
endif()

add_subdirectory(protocol)
add_subdirectory(client_sample/library)

# Another project gets the client libraries alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(cmake/ServerDependencies.cmake)
include(cmake/PageModule.cmake)
add_subdirectory(server)
add_subdirectory(client_sample/terminal)
add_subdirectory(client_sample/godot/extension)

include(cmake/Install.cmake)

if(HELIPAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
