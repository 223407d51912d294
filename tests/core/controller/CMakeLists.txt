helipad_tests(controller
  SOURCES budgets_test.cpp loading_test.cpp shipped_test.cpp statelessness_test.cpp stepping_test.cpp
  PRIVATE helipad::controller_engine)
