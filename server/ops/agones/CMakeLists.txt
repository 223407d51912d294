helipad_library(agones
  SOURCES lifecycle.cpp sidecar.cpp
  PUBLIC helipad::log Threads::Threads
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
