helipad_library(math
  SOURCES
    chunk_map.cpp curve.cpp facet_tree.cpp mass.cpp motion.cpp path.cpp plane.cpp pose.cpp shape.cpp shape2d.cpp
    spatial_index.cpp tile_layer.cpp track.cpp)
