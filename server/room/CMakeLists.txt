helipad_library(room
  SOURCES
    describe.cpp input_queue.cpp json_connection.cpp packet_connection.cpp player.cpp public_feed.cpp refusal.cpp
    room.cpp roster.cpp stage.cpp state_sender.cpp tile_query.cpp validation.cpp view.cpp
  PUBLIC helipad::protocol helipad::script
  PRIVATE Boost::headers fmt::fmt)
