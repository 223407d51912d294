add_subdirectory(level)
add_subdirectory(godot)
add_subdirectory(tiled)
add_subdirectory(gltf)

set(harbour_file "${PROJECT_SOURCE_DIR}/server/worlds/harbour.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${harbour_file}")
file(READ "${harbour_file}" harbour)
configure_file(builtin_world.cpp.in builtin_world.cpp @ONLY)

helipad_library(formats
  SOURCES document.cpp drawing.cpp editor_table.cpp entities.cpp entity.cpp extent.cpp footing.cpp heightfield.cpp
          import_summary.cpp imported_entities.cpp imported_layers.cpp
          imported_limits.cpp imported_names.cpp imports.cpp json_keys.cpp meshes.cpp paths.cpp playable.cpp
          scripts.cpp settings.cpp shapes.cpp standing_place.cpp summary.cpp svg.cpp table.cpp
          tile_drawing.cpp tile_layers.cpp toml_screen.cpp wording.cpp world_file.cpp
          "${CMAKE_CURRENT_BINARY_DIR}/builtin_world.cpp"
  PUBLIC helipad::files helipad::protocol helipad::sim
  PRIVATE Boost::headers fmt::fmt helipad::gltf helipad::godot helipad::level helipad::tiled nlohmann_json::nlohmann_json
          tomlplusplus::tomlplusplus)
