# Godot cannot load a library that needs a sanitizer's.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

foreach(suite IN ITEMS warnings play level import editor)
  add_test(NAME godot_${suite} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" ${suite})
  set_tests_properties(godot_${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "HELIPAD_SERVER=$<TARGET_FILE:helipad-server>;HELIPAD_EXTENSION=$<TARGET_FILE:helipad_godot_extension>")
endforeach()

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bench/godot_bench"
  CONTENT "#!/bin/sh
export HELIPAD_SERVER='$<TARGET_FILE:helipad-server>' HELIPAD_EXTENSION='$<TARGET_FILE:helipad_godot_extension>'
'${CMAKE_CURRENT_SOURCE_DIR}/run.sh' bench || [ $? = 77 ]
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
add_dependencies(benchmarks helipad_godot_extension)
