helipad_tests(text SOURCES spelling_test.cpp PRIVATE helipad::base)
