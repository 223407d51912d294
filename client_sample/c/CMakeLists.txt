# A project of its own. Configure it with one of:
#   -DCMAKE_PREFIX_PATH=FOLDER    the unzipped C package
#   -DHELIPAD_GIT_URL=URL         Helipad's repository, and optionally -DHELIPAD_GIT_TAG=COMMIT
cmake_minimum_required(VERSION 3.21)
project(Fly LANGUAGES C)

set(HELIPAD_GIT_URL "" CACHE STRING "Build Helipad from this repository, and not from its C package")
set(HELIPAD_GIT_TAG main CACHE STRING "The commit, tag or branch of that repository")

if(HELIPAD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(helipad GIT_REPOSITORY "${HELIPAD_GIT_URL}" GIT_TAG "${HELIPAD_GIT_TAG}")
  FetchContent_MakeAvailable(helipad)
else()
  find_package(helipad 0.1 CONFIG REQUIRED)
endif()

add_executable(fly fly.c platform.c transport.c websocket.c)
set_target_properties(fly PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(fly PRIVATE helipad::c)

if(WIN32)
  target_link_libraries(fly PRIVATE ws2_32)
  # Windows looks for a library beside the program.
  add_custom_command(TARGET fly POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:helipad::c> $<TARGET_FILE_DIR:fly> VERBATIM)
endif()
