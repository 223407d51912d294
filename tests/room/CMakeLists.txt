helipad_tests(room
  SOURCES interest_test.cpp limits_test.cpp lobby_test.cpp packets_test.cpp reload_test.cpp session_test.cpp
  PRIVATE helipad::test_network)
