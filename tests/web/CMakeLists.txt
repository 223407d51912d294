# Node runs TypeScript as it is. helipad-server's build has installed the packages.
function(helipad_web_tests name)
  list(TRANSFORM ARGN APPEND .test.ts OUTPUT_VARIABLE files)
  add_test(NAME ${name} COMMAND "${NODE_PROGRAM}" --test --test-concurrency=1 --test-reporter=spec ${files}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "HELIPAD_SERVER=$<TARGET_FILE:helipad-server>" TIMEOUT 900)
endfunction()

helipad_web_tests(web_library bindings client session timeline levels rooms)
helipad_web_tests(web_server http replication prediction package scripts)
helipad_web_tests(web_rules backend moves)
helipad_web_tests(manual manual guide recipes types)

add_executable(native_traces native_traces.cpp)
target_link_libraries(native_traces PRIVATE helipad::test_network)
helipad_use_headers(native_traces helipad_common_headers)
helipad_web_tests(web_native native)
set_property(TEST web_native APPEND PROPERTY ENVIRONMENT "HELIPAD_NATIVE_TRACES=$<TARGET_FILE:native_traces>")

# Each is run by itself, so that its exit status can say that there is no browser.
foreach(name IN ITEMS browser browser_controllers browser_games browser_loading browser_menu browser_screens browser_side)
  add_test(NAME web_${name} COMMAND "${NODE_PROGRAM}" --test-reporter=spec ${name}.test.ts
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(web_${name} PROPERTIES
    ENVIRONMENT "HELIPAD_SERVER=$<TARGET_FILE:helipad-server>" SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 900)
endforeach()

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bench/web_bench"
  CONTENT "#!/bin/sh
HELIPAD_SERVER='$<TARGET_FILE:helipad-server>' exec '${NODE_PROGRAM}' '${CMAKE_CURRENT_SOURCE_DIR}/frame_bench.ts'
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
