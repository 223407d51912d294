helipad_tests(hosting
  SOURCES rooms_test.cpp scheduling_test.cpp
  PRIVATE helipad::client helipad::client_udp helipad::hosting helipad::test_support)
