helipad_library(access
  SOURCES access.cpp secret.cpp token.cpp token_key.cpp
  PUBLIC helipad::protocol
  PRIVATE fmt::fmt jwt-cpp::jwt-cpp nlohmann_json::nlohmann_json OpenSSL::Crypto)
target_compile_definitions(helipad_access PRIVATE JWT_DISABLE_PICOJSON)
