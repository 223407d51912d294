helipad_tests(godot
  SOURCES bodies_test.cpp movement_test.cpp parser_test.cpp scenes_test.cpp tiles_test.cpp
  PRIVATE helipad::godot nlohmann_json::nlohmann_json)
