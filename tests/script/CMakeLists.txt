helipad_tests(script
  SOURCES
    clients_test.cpp failures_test.cpp helicopter_test.cpp helipad_test.cpp items_test.cpp players_test.cpp
    values_test.cpp
  PRIVATE helipad::test_network helipad_net_testing)
