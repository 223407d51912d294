helipad_library(geometry
  SOURCES
    chunk_map.cpp curve.cpp facets.cpp mass.cpp motion.cpp path.cpp plane.cpp pose.cpp shape.cpp shape2d.cpp
    spatial_index.cpp tile_layer.cpp track.cpp)
