# What the importers share.
helipad_library(level
  SOURCES convex_decomposition.cpp editor_file.cpp editor_json.cpp extrusion.cpp keywords.cpp selectors.cpp
  PUBLIC helipad::files helipad::sim
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json)
