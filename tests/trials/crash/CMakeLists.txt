helipad_trial(crash SOURCES main.cpp PRIVATE helipad::test_support fmt::fmt Threads::Threads)
