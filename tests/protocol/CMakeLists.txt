helipad_tests(protocol
  SOURCES inputs_file_test.cpp json_test.cpp dtls/dtls_test.cpp
  PRIVATE helipad::dtls helipad::protocol helipad::test_support nlohmann_json::nlohmann_json)
