helipad_library(tiled
  SOURCES
    cell_data.cpp collision_polygons.cpp element_reader.cpp encoding.cpp import.cpp layers.cpp map_model.cpp
    map_reader.cpp object_builder.cpp object_roles.cpp properties.cpp side_view.cpp tileset.cpp xml.cpp
  PUBLIC helipad::level
  PRIVATE fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
