helipad_tests(controllers
  SOURCES
    characters_test.cpp loading_test.cpp persistence_test.cpp prediction_test.cpp rewind_test.cpp rules_test.cpp
    sharing_test.cpp shipped_vehicles_test.cpp vehicles_test.cpp
  PRIVATE helipad::controller_engine helipad::storage helipad::test_network helipad::test_support)
