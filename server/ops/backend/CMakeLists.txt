helipad_library(backend
  SOURCES backend.cpp
  PUBLIC helipad::access helipad::log Threads::Threads
  PRIVATE Boost::headers Boost::url fmt::fmt helipad::dtls nlohmann_json::nlohmann_json OpenSSL::SSL)
