helipad_library(files
  SOURCES disk_files.cpp file_source.cpp memory_files.cpp
  PUBLIC helipad::base
  PRIVATE fmt::fmt ZLIB::ZLIB)

helipad_library(log
  SOURCES log.cpp log_queue.cpp
  PUBLIC fmt::fmt
  PRIVATE helipad::base nlohmann_json::nlohmann_json Threads::Threads)
