helipad_tests(replication
  SOURCES interest_grid_test.cpp interest_test.cpp packets_test.cpp replicator_test.cpp
  PRIVATE helipad::test_network)
