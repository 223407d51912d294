helipad_tests(geometry
  SOURCES godot_test.cpp motion_test.cpp shapes_test.cpp
  PRIVATE helipad::geometry nlohmann_json::nlohmann_json)
