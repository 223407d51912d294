helipad_tests(worlds SOURCES harbour_test.cpp PRIVATE helipad::formats)
