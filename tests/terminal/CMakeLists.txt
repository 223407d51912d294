helipad_tests(terminal
  SOURCES
    autopilot_test.cpp commands_test.cpp end_to_end_test.cpp join_options_test.cpp map_geometry_test.cpp map_test.cpp
    scripted_worlds_test.cpp walk_controls_test.cpp
  PRIVATE helipad::terminal helipad::test_network helipad::test_support)
