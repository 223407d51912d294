helipad_library(schema SOURCES helipad.proto PUBLIC protobuf::libprotobuf)
protobuf_generate(TARGET helipad_schema IMPORT_DIRS "${PROJECT_SOURCE_DIR}" PROTOC_OUT_DIR "${PROJECT_BINARY_DIR}/generated")
target_include_directories(helipad_schema SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")

helipad_library(protocol
  SOURCES inputs_file.cpp json.cpp message_kinds.cpp
  PUBLIC helipad::schema helipad::wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

helipad_library(dtls
  SOURCES dtls/certificate.cpp dtls/connector.cpp dtls/listener.cpp dtls/session.cpp
  PUBLIC OpenSSL::SSL
  PRIVATE fmt::fmt helipad::base)
