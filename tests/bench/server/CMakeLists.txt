# These measure the real server under real clients.
add_library(helipad_measure STATIC EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(helipad_measure PUBLIC helipad::test_network helipad::test_support nlohmann_json::nlohmann_json)
target_compile_definitions(helipad_measure PUBLIC
  HELIPAD_SERVER="$<TARGET_FILE:helipad-server>" HELIPAD_CLIENT="$<TARGET_FILE:helipad-client>")
helipad_use_headers(helipad_measure helipad_common_headers)

helipad_benchmark(crowd helipad_measure)
target_sources(crowd_bench PRIVATE plot.cpp)
target_compile_definitions(crowd_bench PRIVATE HELIPAD_PLOT="${PROJECT_BINARY_DIR}/cost.svg")

helipad_benchmark(match helipad_measure helipad::client_udp helipad::terminal)
target_sources(match_bench PRIVATE "${PROJECT_SOURCE_DIR}/tests/worlds/rescue_bot.cpp")
target_compile_definitions(match_bench PRIVATE
  HELIPAD_RESCUE_WORLD="${PROJECT_SOURCE_DIR}/server/worlds/harbour-rescue/world.toml")

helipad_benchmark(scoreboard helipad_measure)
