# The core alone: the library's CMake package would also want curl and an HTTP server.
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)
find_path(PROMETHEUS_INCLUDE_DIR prometheus/text_serializer.h REQUIRED)
add_library(prometheus_core SHARED IMPORTED)
set_target_properties(prometheus_core PROPERTIES
  IMPORTED_LOCATION "${PROMETHEUS_CORE_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROMETHEUS_INCLUDE_DIR}")

helipad_library(metrics
  SOURCES exposition.cpp room_metrics.cpp
  PUBLIC helipad::hosting helipad::storage
  PRIVATE prometheus_core)
