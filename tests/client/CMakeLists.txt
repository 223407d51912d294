helipad_tests(client
  SOURCES
    connection_test.cpp drawing_test.cpp kept_scenery_test.cpp memory_limit_test.cpp prediction_test.cpp
    replication_test.cpp
  PRIVATE helipad::test_network helipad::test_support)
