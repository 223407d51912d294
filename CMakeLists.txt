cmake_minimum_required(VERSION 3.25)
include(cmake/Toolchain.cmake)
project(Helipad VERSION 0.1.0 LANGUAGES CXX)

option(HELIPAD_TESTS "Build the tests and benchmarks" ON)
option(HELIPAD_CORE_ONLY "Build only the library of helipad.h, which needs no compiled dependency" OFF)

if(HELIPAD_CORE_ONLY)
  include(cmake/CoreDependencies.cmake)
  include(cmake/Targets.cmake)
  add_subdirectory(core)
  include(cmake/WasmModule.cmake)
  return()
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
include(cmake/PageModule.cmake)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(client_sample)

include(cmake/Install.cmake)

if(HELIPAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
