helipad_tests(formats
  SOURCES
    world_loader_test.cpp
    spawn_search/spawn_search_test.cpp
    svg/draw_world_test.cpp
    world_file/errors_test.cpp world_file/imports_test.cpp world_file/levels_test.cpp world_file/shapes_test.cpp
  PRIVATE helipad::formats pugixml::pugixml)
