# What the importers share.
helipad_library(level
  SOURCES bytes.cpp convex_decomposition.cpp editor_json.cpp extrusion.cpp keywords.cpp
  PUBLIC helipad::files helipad::sim
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json)
