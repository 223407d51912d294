find_package(Boost CONFIG REQUIRED COMPONENTS unit_test_framework)
find_package(rapidcheck CONFIG REQUIRED)

add_library(helipad_test_main OBJECT support/main.cpp)
target_link_libraries(helipad_test_main PUBLIC Boost::unit_test_framework rapidcheck fmt::fmt)
target_include_directories(helipad_test_main PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(helipad_test_main PUBLIC HELIPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The code under test is optimised; optimising the tests themselves only slows the build.
target_compile_options(helipad_test_main PUBLIC -O0)

helipad_headers(helipad_test_headers boost/test/unit_test.hpp rapidcheck.h)
target_link_libraries(helipad_test_headers PRIVATE Boost::unit_test_framework rapidcheck)
target_compile_options(helipad_test_headers PRIVATE -O0)

# A Boost.Test program, NAME_tests.
function(helipad_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE helipad_test_main ${arg_PRIVATE})
  helipad_use_headers(${name}_tests helipad_test_headers)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_test(NAME ${name} COMMAND ${name}_tests --report_level=short)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

add_custom_target(benchmarks)

# A program for `./dev bench`, from NAME_bench.cpp and these libraries.
function(helipad_benchmark name)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE ${ARGN})
  helipad_use_headers(${name}_bench helipad_common_headers)
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
  add_dependencies(benchmarks ${name}_bench)
endfunction()

# A program for `./dev trial NAME`, which drives the real server. With --quick it is a test too.
function(helipad_trial name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name}_trial ${arg_SOURCES})
  target_link_libraries(${name}_trial PRIVATE ${arg_PRIVATE})
  target_compile_definitions(${name}_trial PRIVATE
    HELIPAD_SERVER="$<TARGET_FILE:helipad-server>" HELIPAD_CLIENT="$<TARGET_FILE:helipad-client>")
  add_dependencies(${name}_trial programs)
  helipad_use_headers(${name}_trial helipad_common_headers)
  set_target_properties(${name}_trial PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/trials")
  add_test(NAME ${name}_trial COMMAND ${name}_trial --quick)
  set_tests_properties(${name}_trial PROPERTIES TIMEOUT 300 RUN_SERIAL ON)
endfunction()

file(GLOB_RECURSE test_lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/CMakeLists.txt")
list(FILTER test_lists INCLUDE REGEX "/")
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_test(NAME install
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/check.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${HELIPAD_TOOLCHAIN}")
