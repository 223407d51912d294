add_custom_target(benchmarks)

# A program for `./dev bench`.
function(helipad_benchmark name)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE ${ARGN})
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
  add_dependencies(benchmarks ${name}_bench)
endfunction()

helipad_benchmark(network helipad::terminal helipad::test_network)
helipad_benchmark(tick helipad::terminal helipad::test_network)
helipad_benchmark(script helipad::test_network)
target_compile_definitions(script_bench PRIVATE HELIPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
