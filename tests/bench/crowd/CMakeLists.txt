helipad_benchmark(crowd helipad::test_network helipad::test_support nlohmann_json::nlohmann_json)
target_sources(crowd_bench PRIVATE measure.cpp plot.cpp)
target_compile_definitions(crowd_bench PRIVATE
  HELIPAD_SERVER="$<TARGET_FILE:helipad-server>" HELIPAD_CLIENT="$<TARGET_FILE:helipad-client>"
  HELIPAD_PLOT="${PROJECT_BINARY_DIR}/cost.svg")
