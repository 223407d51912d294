helipad_tests(replication
  SOURCES
    changes_only_test.cpp fixed_scenery_test.cpp interest_grid_test.cpp interest_test.cpp level_loading_test.cpp
    packets_test.cpp public_state_test.cpp replicator_test.cpp
  PRIVATE helipad::test_network helipad::test_support)
