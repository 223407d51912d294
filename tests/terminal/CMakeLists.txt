helipad_tests(terminal
  SOURCES
    admission_test.cpp commands_test.cpp controls_test.cpp flight_test.cpp levels_test.cpp live_test.cpp
    map_test.cpp scripts_test.cpp
  PRIVATE helipad::terminal helipad::test_network helipad_net_testing)
