helipad_tests(replication
  SOURCES broadcast_test.cpp interest_grid_test.cpp
  PRIVATE helipad::test_network)
