helipad_trial(crash SOURCES main.cpp PRIVATE helipad_net_testing fmt::fmt Threads::Threads)
target_compile_options(crash_trial PRIVATE -O0)
