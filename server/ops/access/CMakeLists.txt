helipad_library(access
  SOURCES access_control.cpp jwks.cpp secret.cpp token.cpp token_key.cpp token_keys.cpp
  PUBLIC helipad::schema helipad::wire
  PRIVATE absl::strings fmt::fmt helipad::files jwt-cpp::jwt-cpp nlohmann_json::nlohmann_json OpenSSL::Crypto)
target_compile_definitions(helipad_access PRIVATE JWT_DISABLE_PICOJSON)
