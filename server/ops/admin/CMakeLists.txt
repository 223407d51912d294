set(description_file "${CMAKE_CURRENT_SOURCE_DIR}/openapi.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${description_file}")
file(READ "${description_file}" description)
configure_file(openapi.cpp.in openapi.cpp @ONLY)

helipad_library(admin
  SOURCES admin.cpp api_call.cpp auth_failure_log.cpp entities.cpp rooms.cpp "${CMAKE_CURRENT_BINARY_DIR}/openapi.cpp"
  PUBLIC helipad::access helipad::services
  PRIVATE Boost::url nlohmann_json::nlohmann_json)
