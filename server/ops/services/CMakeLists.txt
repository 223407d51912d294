helipad_library(services
  SOURCES
    file_reloader.cpp file_watcher.cpp hosted_room.cpp overload_warning.cpp reload_thread.cpp room_list.cpp
    shutdown_watchdog.cpp stored_certificate.cpp world_catalog.cpp
  PUBLIC helipad::backend helipad::formats helipad::hosting helipad::log helipad::metrics helipad::storage
  PRIVATE nlohmann_json::nlohmann_json)
