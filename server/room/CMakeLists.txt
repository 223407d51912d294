add_subdirectory(game)
add_subdirectory(replication)

helipad_library(room
  SOURCES
    room.cpp
    join/join_queue.cpp join/lobby.cpp
    session/goodbye.cpp session/input_queue.cpp session/pending_connection.cpp session/player.cpp
    session/room_info.cpp session/roster.cpp session/session_manager.cpp session/tile_query.cpp session/validation.cpp
  PUBLIC helipad::game helipad::replication
  PRIVATE Boost::headers fmt::fmt)
