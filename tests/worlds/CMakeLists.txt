helipad_tests(worlds
  SOURCES cliff_walk_test.cpp games_test.cpp harbour_rescue_test.cpp harbour_test.cpp rescue_bot.cpp
  PRIVATE helipad::formats helipad::terminal helipad::test_network helipad::test_support)

add_test(NAME harbour_rescue_rules
  COMMAND "${NODE_PROGRAM}" --test-reporter=spec "${PROJECT_SOURCE_DIR}/server/worlds/harbour-rescue/rules.test.mjs")
set_tests_properties(harbour_rescue_rules PROPERTIES ENVIRONMENT "HELIPAD_SERVER=$<TARGET_FILE:helipad-server>")
