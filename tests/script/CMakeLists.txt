helipad_tests(script
  SOURCES
    clients_test.cpp saves_test.cpp start_check_test.cpp
    api/helicopter_test.cpp api/helipad_test.cpp api/items_test.cpp api/players_test.cpp api/privacy_test.cpp
    api/values_test.cpp
    rules/bodies_test.cpp rules/bots_test.cpp rules/joints_test.cpp rules/match_control_test.cpp rules/shared_test.cpp
    runtime/failures_test.cpp runtime/lazy_members_test.cpp runtime/modules_test.cpp
  PRIVATE helipad::storage helipad::test_network helipad::test_support)
