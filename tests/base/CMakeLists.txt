helipad_tests(log SOURCES log_test.cpp PRIVATE helipad::log helipad::test_support nlohmann_json::nlohmann_json)
