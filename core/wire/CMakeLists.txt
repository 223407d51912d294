set(web "${PROJECT_SOURCE_DIR}/client_sample/web")
set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${generated}/protocol/helipad.wire.h" "${generated}/protocol/helipad.wire.cpp"
  COMMAND ${node} "${web}/tools/prepare.ts"
  COMMAND ${node} "${web}/tools/cpp_codec.ts" "${generated}"
  DEPENDS "${web}/tools/cpp_codec.ts" "${web}/package-lock.json" "${PROJECT_SOURCE_DIR}/protocol/helipad.proto"
  COMMENT "Generating the client core's messages"
  VERBATIM)

# The schema's messages without libprotobuf.
helipad_library(codec SOURCES field_codec.cpp "${generated}/protocol/helipad.wire.cpp" PRIVATE helipad::base)
target_include_directories(helipad_codec SYSTEM PUBLIC "${generated}")

helipad_library(wire
  SOURCES channel.cpp entity_state.cpp messages.cpp scenery_file.cpp state_codec.cpp state_history.cpp stream.cpp
  PUBLIC helipad::base helipad::codec helipad::math)
