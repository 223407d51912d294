find_package(Boost CONFIG REQUIRED COMPONENTS unit_test_framework)
find_package(rapidcheck CONFIG REQUIRED)

add_library(helipad_test_main OBJECT support/main.cpp)
target_link_libraries(helipad_test_main PUBLIC Boost::unit_test_framework rapidcheck fmt::fmt)
target_include_directories(helipad_test_main PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(helipad_test_main PUBLIC HELIPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The code under test is optimised; optimising the tests themselves only slows the build.
target_compile_options(helipad_test_main PUBLIC -O0)

# A Boost.Test program, NAME_tests.
function(helipad_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE helipad_test_main ${arg_PRIVATE})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_test(NAME ${name} COMMAND ${name}_tests --report_level=short)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

add_subdirectory(support)
add_subdirectory(geometry)
add_subdirectory(sim)
add_subdirectory(formats)
add_subdirectory(worlds)
add_subdirectory(protocol)
add_subdirectory(room)
add_subdirectory(net)
add_subdirectory(script)
add_subdirectory(client)
add_subdirectory(terminal)
add_subdirectory(cli)
add_subdirectory(web)

add_test(NAME install
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/check.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${HELIPAD_TOOLCHAIN}")
add_subdirectory(bench)
