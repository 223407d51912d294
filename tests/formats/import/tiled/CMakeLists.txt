helipad_tests(tiled
  SOURCES bad_maps_test.cpp collision_test.cpp layers_test.cpp objects_test.cpp
  PRIVATE helipad::tiled absl::strings fmt::fmt ZLIB::ZLIB zstd::libzstd_shared)
