# The CMakeLists.txt of a C++ game that fetches Helipad inside its toolchain, and checks that nothing leaks from it.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)

function(describe_settings result)
  foreach(name IN ITEMS CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS
      CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_STANDARD CMAKE_CXX_VISIBILITY_PRESET CMAKE_EXPORT_COMPILE_COMMANDS
      CMAKE_LINKER_TYPE CMAKE_POSITION_INDEPENDENT_CODE CMAKE_PREFIX_PATH CMAKE_UNITY_BUILD)
    string(APPEND settings "${name}=${${name}}\n")
  endforeach()
  get_directory_property(options COMPILE_OPTIONS)
  set(${result} "${settings}${options}" PARENT_SCOPE)
endfunction()

# Names that Helipad's own build uses too.
add_custom_target(programs)
add_library(Jolt::Jolt INTERFACE IMPORTED)

describe_settings(before)
include(FetchContent)
FetchContent_Declare(helipad GIT_REPOSITORY "${HELIPAD_GIT_URL}" GIT_TAG "${HELIPAD_GIT_TAG}")
FetchContent_MakeAvailable(helipad)
describe_settings(after)

if(NOT before STREQUAL after)
  message(FATAL_ERROR "Helipad changed these settings:\n${before}\nto these:\n${after}")
endif()
if(HELIPAD_TESTS OR TARGET helipad-server OR NOT TARGET helipad::c)
  message(FATAL_ERROR "Helipad should give its client libraries, and nothing else")
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE helipad::client helipad::client_udp helipad::prediction)
