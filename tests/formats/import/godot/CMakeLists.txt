helipad_tests(godot
  SOURCES animation_test.cpp binary_test.cpp bodies_test.cpp parser_test.cpp scenes_test.cpp tiles_test.cpp
  PRIVATE helipad::godot nlohmann_json::nlohmann_json)
