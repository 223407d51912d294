helipad_tests(formats
  SOURCES drawing_test.cpp imports_test.cpp mistakes_test.cpp playable_test.cpp shapes_test.cpp world_file_test.cpp
  PRIVATE helipad::formats pugixml::pugixml)
