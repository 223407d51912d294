add_subdirectory(access)
add_subdirectory(agones)
add_subdirectory(backend)
add_subdirectory(metrics)
add_subdirectory(services)
add_subdirectory(admin)

set(web "${PROJECT_SOURCE_DIR}/client_sample/web")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/library/*" "${web}/page/*" "${web}/tools/*"
  "${PROJECT_SOURCE_DIR}/core/controller/prelude/*")

add_custom_command(OUTPUT web_files.cpp
  COMMAND ${node} "${web}/tools/prepare.ts"
  COMMAND ${node} "${web}/tools/embed.ts" "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS ${web_sources} "${web}/package-lock.json" "${web}/tsconfig.json" "${web}/vite.config.ts"
    "${PROJECT_SOURCE_DIR}/protocol/helipad.proto" helipad_page_module "${page_module}"
  COMMENT "Building the browser client"
  VERBATIM)
# Megabytes of data, which no unity batch should have to read again.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

helipad_library(web_page
  SOURCES web_page.cpp "${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp"
  PUBLIC helipad::net
  PRIVATE fmt::fmt)
