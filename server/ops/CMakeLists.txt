add_subdirectory(access)
add_subdirectory(agones)
add_subdirectory(metrics)
add_subdirectory(services)
add_subdirectory(admin)

find_program(NODE_PROGRAM node REQUIRED)

set(web "${PROJECT_SOURCE_DIR}/client_sample/web")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/library/*" "${web}/page/*" "${web}/tools/*")
# npm and its programs look for node on the PATH, and the generator of the protocol's types for protoc.
cmake_path(GET NODE_PROGRAM PARENT_PATH node_folder)
set(node "${CMAKE_COMMAND}" -E env --modify "PATH=path_list_prepend:${node_folder}"
  --modify "PATH=path_list_prepend:$<TARGET_FILE_DIR:protobuf::protoc>" "${NODE_PROGRAM}")

add_custom_command(OUTPUT web_files.cpp
  COMMAND ${node} "${web}/tools/prepare.ts"
  COMMAND ${node} "${web}/tools/embed.ts" "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS ${web_sources} "${web}/package-lock.json" "${web}/tsconfig.json" "${web}/vite.config.ts"
    "${PROJECT_SOURCE_DIR}/protocol/helipad.proto"
  COMMENT "Building the browser client"
  VERBATIM)
# Megabytes of data, which no unity batch should have to read again.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

helipad_library(web_page
  SOURCES web_page.cpp "${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp"
  PUBLIC helipad::net
  PRIVATE fmt::fmt)
