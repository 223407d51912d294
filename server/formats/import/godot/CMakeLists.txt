helipad_library(godot
  SOURCES
    default_settings.cpp import.cpp
    animation/animation_players.cpp animation/animation_track.cpp animation/follower_posture.cpp
    animation/motion_converter.cpp animation/path_followers.cpp animation/scene_animator.cpp animation/track_baker.cpp
    colliders/colliders_2d.cpp colliders/colliders_3d.cpp colliders/merged_mesh.cpp
    nodes/bodies.cpp nodes/body_properties.cpp nodes/csg_and_grid_maps.cpp nodes/joints.cpp nodes/models.cpp
    nodes/players.cpp nodes/tile_map_cells.cpp nodes/tile_maps.cpp nodes/tile_set.cpp
    scene/binary_parser.cpp scene/binary_reader.cpp scene/collision_layers.cpp scene/import_context.cpp
    scene/metadata.cpp scene/model_scene.cpp scene/node_classes.cpp scene/packed_scene.cpp scene/parser.cpp
    scene/project.cpp scene/properties.cpp scene/scene_tree.cpp scene/transform.cpp scene/uids.cpp
  PUBLIC helipad::level
  PRIVATE Boost::headers fmt::fmt helipad::gltf nlohmann_json::nlohmann_json zstd::libzstd_shared)
