helipad_library(log
  SOURCES log.cpp
  PUBLIC fmt::fmt
  PRIVATE helipad::protocol spdlog::spdlog)
