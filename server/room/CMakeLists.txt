add_subdirectory(game)
add_subdirectory(replication)

helipad_library(room
  SOURCES
    goodbye.cpp input_queue.cpp lobby.cpp player.cpp reception.cpp room.cpp roster.cpp sessions.cpp tile_query.cpp
    validation.cpp visitor.cpp
  PUBLIC helipad::game helipad::replication
  PRIVATE Boost::headers fmt::fmt)
