helipad_library(geometry
  SOURCES curve.cpp motion.cpp path.cpp plane.cpp pose.cpp shape.cpp shape2d.cpp spatial_index.cpp tile_layer.cpp)
