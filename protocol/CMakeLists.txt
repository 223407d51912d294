helipad_library(wire SOURCES helipad.proto PUBLIC protobuf::libprotobuf)
protobuf_generate(TARGET helipad_wire IMPORT_DIRS "${PROJECT_SOURCE_DIR}" PROTOC_OUT_DIR "${PROJECT_BINARY_DIR}/generated")
target_include_directories(helipad_wire SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")

helipad_library(protocol
  SOURCES
    channel.cpp entity_state.cpp input_error.cpp inputs_file.cpp json.cpp messages.cpp spelling.cpp
    state_codec.cpp state_history.cpp stream.cpp text.cpp text_file.cpp
  PUBLIC Boost::headers helipad::wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# Where the server's loaders get their files.
helipad_library(files
  SOURCES disk_files.cpp file_source.cpp memory_files.cpp
  PUBLIC helipad::protocol
  PRIVATE fmt::fmt ZLIB::ZLIB)

helipad_library(dtls
  SOURCES dtls_certificate.cpp dtls_connector.cpp dtls_listener.cpp dtls_session.cpp
  PUBLIC OpenSSL::SSL
  PRIVATE fmt::fmt)
