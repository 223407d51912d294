helipad_tests(sim
  SOURCES
    bodies_test.cpp helicopter_test.cpp ladders_test.cpp riding_test.cpp tiles_test.cpp walking_test.cpp
    mobs_test.cpp replica_test.cpp world_test.cpp
  PRIVATE helipad::sim nlohmann_json::nlohmann_json)
set_target_properties(sim_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
