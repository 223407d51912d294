helipad_tests(wire
  SOURCES channel_test.cpp codec_test.cpp messages_test.cpp state_codec_test.cpp
  PRIVATE helipad::client absl::log_globals absl::strings nlohmann_json::nlohmann_json)
