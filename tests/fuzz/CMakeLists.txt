helipad_library(fuzz_targets
  SOURCES client_targets.cpp file_targets.cpp storage_targets.cpp wire_targets.cpp
  PRIVATE helipad::access helipad::dtls helipad::net helipad::storage helipad::test_network helipad::test_support)
target_compile_definitions(helipad_fuzz_targets PRIVATE HELIPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

helipad_tests(fuzz SOURCES extreme_numbers_test.cpp seeds_test.cpp PRIVATE helipad::fuzz_targets helipad::schema)

# Without libFuzzer it is only compiled.
add_library(helipad_fuzzer_entry OBJECT fuzzer.cpp)
target_link_libraries(helipad_fuzzer_entry PUBLIC helipad::fuzz_targets absl::log_globals)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE helipad_fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
