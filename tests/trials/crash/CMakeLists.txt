helipad_trial(crash SOURCES main.cpp PRIVATE helipad_net_testing fmt::fmt Threads::Threads)
