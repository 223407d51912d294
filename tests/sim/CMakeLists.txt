helipad_tests(sim
  SOURCES
    bodies_test.cpp helicopter_test.cpp ladders_test.cpp riding_test.cpp tiles_test.cpp walking_test.cpp
    meshes_test.cpp side_scroller_test.cpp mobs_test.cpp replica_test.cpp rovers_test.cpp
    sleeping_test.cpp world_test.cpp enclosure_test.cpp impacts_test.cpp reach_test.cpp speed_test.cpp
  PRIVATE helipad::checkpoint helipad::physics nlohmann_json::nlohmann_json)
