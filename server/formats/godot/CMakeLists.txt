helipad_library(godot
  SOURCES bodies.cpp cells.cpp channel.cpp classes.cpp context.cpp import.cpp keys.cpp models.cpp movement.cpp
          parser.cpp pieces_2d.cpp pieces_3d.cpp players.cpp project.cpp properties.cpp rig.cpp rig_animations.cpp
          rig_paths.cpp scenery.cpp settings.cpp tile_maps.cpp tile_set.cpp track_baker.cpp transform.cpp tree.cpp
  PUBLIC helipad::level
  PRIVATE Boost::headers fmt::fmt helipad::gltf nlohmann_json::nlohmann_json)
