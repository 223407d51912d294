cmake_minimum_required(VERSION 3.25)
include(cmake/Toolchain.cmake)
project(Helipad VERSION 0.1.0 LANGUAGES CXX)

option(HELIPAD_TESTS "Build the tests and benchmarks" ON)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(client_sample)

include(cmake/Install.cmake)

if(HELIPAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
