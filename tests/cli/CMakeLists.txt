helipad_tests(cli
  SOURCES
    admin_test.cpp command_line_test.cpp faults_test.cpp operating_test.cpp playing_test.cpp secrets_test.cpp
    sidecar_test.cpp
  PRIVATE helipad::test_support helipad::client helipad::client_udp helipad::terminal nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE
  HELIPAD_SERVER="$<TARGET_FILE:helipad-server>" HELIPAD_CLIENT="$<TARGET_FILE:helipad-client>")
add_dependencies(cli_tests programs)
