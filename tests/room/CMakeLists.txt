helipad_tests(room
  SOURCES
    reload_test.cpp
    join/lobby_test.cpp
    session/limits_test.cpp session/names_test.cpp session/session_test.cpp
  PRIVATE helipad::test_network)
