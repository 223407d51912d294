# It holds all of helipad.h, so that Godot has one file to load.
add_library(helipad_godot_extension SHARED core_methods.cpp extension.cpp variant.cpp $<TARGET_OBJECTS:helipad_c>)
target_link_libraries(helipad_godot_extension PRIVATE helipad::client_core helipad::controller_engine)
set_target_properties(helipad_godot_extension PROPERTIES OUTPUT_NAME helipad_godot
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/godot" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/godot")
if(LINUX)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: helipad_godot_init; local: *; };\n")
  target_link_options(helipad_godot_extension PRIVATE "LINKER:--version-script,${CMAKE_CURRENT_BINARY_DIR}/exports.map")
elseif(APPLE)
  target_sources(helipad_godot_extension PRIVATE $<TARGET_OBJECTS:helipad_hidden_new>)
endif()
