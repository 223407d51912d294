add_subdirectory(import/level)
add_subdirectory(import/godot)
add_subdirectory(import/tiled)
add_subdirectory(import/gltf)

set(harbour_file "${PROJECT_SOURCE_DIR}/server/worlds/harbour.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${harbour_file}")
file(READ "${harbour_file}" harbour)
configure_file(builtin_world.cpp.in builtin_world.cpp @ONLY)

file(GLOB controller_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/server/worlds/controllers/*.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${controller_files})
foreach(file IN LISTS controller_files)
  cmake_path(GET file STEM name)
  file(READ "${file}" source)
  string(APPEND controllers "{\"helipad:${name}\", R\"controller(${source})controller\"},")
endforeach()
configure_file(world_file/shipped_controllers.cpp.in shipped_controllers.cpp @ONLY)

helipad_library(formats
  SOURCES
    import_summary.cpp level_defaults.cpp summary.cpp world_loader.cpp spawn_search/column_grid.cpp
    spawn_search/spawn_search.cpp spawn_search/walkable_graph.cpp svg/draw_tiles.cpp svg/draw_world.cpp
    svg/svg_writer.cpp world_file/editor_keys.cpp world_file/import_validation.cpp world_file/imported_entities.cpp
    world_file/imported_layers.cpp world_file/imported_names.cpp world_file/imports.cpp world_file/mesh_tools.cpp
    world_file/read_body_properties.cpp world_file/read_controllers.cpp world_file/read_entity.cpp
    world_file/read_entity_lists.cpp world_file/read_joints.cpp world_file/read_paths.cpp
    world_file/read_script_files.cpp world_file/read_settings.cpp world_file/read_shapes.cpp
    world_file/read_tile_layers.cpp world_file/world_bounds.cpp world_file/parsing/error_text.cpp
    world_file/parsing/json_keys.cpp world_file/parsing/toml_document.cpp world_file/parsing/toml_precheck.cpp
    world_file/parsing/toml_table.cpp world_file/scripts/module_scan.cpp world_file/scripts/source_map.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/builtin_world.cpp" "${CMAKE_CURRENT_BINARY_DIR}/shipped_controllers.cpp"
  PUBLIC helipad::files helipad::sim
  PRIVATE absl::strings Boost::headers fmt::fmt helipad::controller_engine helipad::gltf helipad::godot helipad::level
          helipad::tiled nlohmann_json::nlohmann_json QuickJS::QuickJS tomlplusplus::tomlplusplus)
