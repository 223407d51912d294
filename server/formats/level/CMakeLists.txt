# What the importers share.
helipad_library(level
  SOURCES bytes.cpp convex_pieces.cpp flat.cpp json_text.cpp words.cpp
  PUBLIC helipad::files helipad::protocol helipad::sim
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json)
