helipad_tests(level SOURCES flat_test.cpp PRIVATE helipad::level)
