helipad_trial(access
  SOURCES main.cpp
  PRIVATE helipad_net_testing fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)
