helipad_tests(client
  SOURCES connection_test.cpp prediction_test.cpp replication_test.cpp
  PRIVATE helipad::test_network)
set_target_properties(client_tests PROPERTIES UNITY_BUILD ON)
