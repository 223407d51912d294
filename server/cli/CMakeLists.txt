helipad_program(helipad-server
  SOURCES health.cpp main.cpp processor_check.cpp serve.cpp simulate.cpp
  PRIVATE helipad::formats helipad::net helipad::room CLI11::CLI11 fmt::fmt spdlog::spdlog)
