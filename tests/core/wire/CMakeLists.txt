helipad_tests(wire
  SOURCES channel_test.cpp messages_test.cpp state_codec_test.cpp
  PRIVATE helipad::client nlohmann_json::nlohmann_json)
