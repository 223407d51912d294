helipad_tests(level SOURCES extrusion_test.cpp PRIVATE helipad::level)
