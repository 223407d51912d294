helipad_tests(protocol
  SOURCES channel_test.cpp inputs_file_test.cpp json_test.cpp messages_test.cpp spelling_test.cpp state_codec_test.cpp
  PRIVATE helipad::client nlohmann_json::nlohmann_json)
