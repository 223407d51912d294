helipad_library(tiled
  SOURCES cells.cpp encoding.cpp entities.cpp fields.cpp import.cpp layers.cpp model.cpp objects.cpp outlines.cpp properties.cpp
          reader.cpp tileset.cpp xml.cpp
  PUBLIC helipad::level
  PRIVATE fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
