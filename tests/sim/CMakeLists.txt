helipad_tests(sim
  SOURCES
    movement/helicopter_test.cpp movement/ladders_test.cpp movement/replica_test.cpp movement/riding_test.cpp
    movement/side_scroller_test.cpp movement/walking_test.cpp
    physics/character_impacts_test.cpp physics/dynamic_bodies_test.cpp physics/enclosure_test.cpp
    physics/high_speed_test.cpp physics/meshes_test.cpp physics/sleeping_test.cpp physics/tiles_test.cpp
    rules/mobs_test.cpp rules/reach_test.cpp
    world/lazy_path_mobs_test.cpp world/world_test.cpp
  PRIVATE helipad::checkpoint helipad::physics nlohmann_json::nlohmann_json)
