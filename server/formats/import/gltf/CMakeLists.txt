helipad_library(gltf
  SOURCES asset.cpp geometry.cpp import.cpp meshes.cpp nodes.cpp physics.cpp primitives.cpp
  PUBLIC helipad::level
  PRIVATE Boost::url fmt::fmt nlohmann_json::nlohmann_json)
