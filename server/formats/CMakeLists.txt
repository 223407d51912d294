helipad_library(formats
  SOURCES input_error.cpp text_file.cpp
  PUBLIC helipad::sim
  PRIVATE helipad::protocol Boost::headers fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
