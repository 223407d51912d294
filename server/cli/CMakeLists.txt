helipad_program(helipad-server
  SOURCES check.cpp file_watch.cpp health.cpp main.cpp processor_check.cpp serve.cpp simulate.cpp
  PRIVATE helipad::formats helipad::net helipad::ops helipad::room absl::log_globals CLI11::CLI11 fmt::fmt spdlog::spdlog)
