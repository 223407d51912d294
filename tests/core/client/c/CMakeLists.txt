helipad_tests(c_interface
  SOURCES misuse_test.cpp playing_test.cpp
  PRIVATE helipad::test_network helipad::test_support nlohmann_json::nlohmann_json)
