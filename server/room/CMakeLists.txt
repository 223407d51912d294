add_subdirectory(game)
add_subdirectory(replication)

helipad_library(room
  SOURCES
    input_queue.cpp player.cpp room.cpp roster.cpp tile_query.cpp validation.cpp
  PUBLIC helipad::game helipad::replication
  PRIVATE Boost::headers fmt::fmt)
