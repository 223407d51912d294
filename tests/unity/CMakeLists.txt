# helipad.h as the shared library that C# loads.
add_library(helipad_shared SHARED $<TARGET_OBJECTS:helipad_c>)
target_link_libraries(helipad_shared PRIVATE helipad::client_core helipad::controller_engine)
set_target_properties(helipad_shared PROPERTIES OUTPUT_NAME helipad LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unity")

add_test(NAME unity_package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package.sh")

# Neither runtime can load a library that needs a sanitizer's.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

set(environment
  "HELIPAD_SERVER=$<TARGET_FILE:helipad-server>"
  "HELIPAD_LIBRARY_FOLDER=$<TARGET_FILE_DIR:helipad_shared>"
  "HELIPAD_TOOLCHAIN=${HELIPAD_TOOLCHAIN}")
foreach(runtime IN ITEMS dotnet mono)
  add_test(NAME unity_${runtime} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" ${runtime})
  # The two share one build of the C#.
  set_tests_properties(unity_${runtime} PROPERTIES
    ENVIRONMENT "${environment}" RESOURCE_LOCK csharp_build SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
