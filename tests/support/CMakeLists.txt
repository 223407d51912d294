# A room and its clients on a virtual clock, for tests and benchmarks.
helipad_library(test_network
  SOURCES
    c_host.cpp client_trace.cpp controller_trials.cpp crowd_world.cpp drawing_trial.cpp prediction_trial.cpp
    virtual_network.cpp
  PUBLIC helipad::c helipad::formats helipad::prediction helipad::room helipad::storage absl::strings fmt::fmt)

# An independent DTLS client, and a maker of certificates.
find_program(OPENSSL_PROGRAM openssl REQUIRED)

# Child processes, temporary folders and raw sockets.
add_library(helipad_test_support STATIC process.cpp raw_sockets.cpp)
add_library(helipad::test_support ALIAS helipad_test_support)
target_include_directories(helipad_test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(helipad_test_support PUBLIC HELIPAD_OPENSSL="${OPENSSL_PROGRAM}")
target_compile_options(helipad_test_support PRIVATE -O0)
