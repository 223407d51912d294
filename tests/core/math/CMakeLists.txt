helipad_tests(math
  SOURCES godot_test.cpp motion_test.cpp shapes_test.cpp
  PRIVATE helipad::math nlohmann_json::nlohmann_json)
