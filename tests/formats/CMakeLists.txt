helipad_tests(formats
  SOURCES mistakes_test.cpp world_file_test.cpp
  PRIVATE helipad::formats)
