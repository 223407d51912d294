helipad_benchmark(network helipad::terminal helipad::test_network)
helipad_benchmark(tick helipad::terminal helipad::test_network)
helipad_benchmark(script helipad::test_network)
target_compile_definitions(script_bench PRIVATE HELIPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
