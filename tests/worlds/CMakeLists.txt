helipad_tests(worlds
  SOURCES cliff_walk_test.cpp games_test.cpp harbour_test.cpp
  PRIVATE helipad::formats helipad::terminal helipad::test_network helipad::test_support)
