helipad_trial(access
  SOURCES main.cpp
  PRIVATE helipad::test_support fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)
