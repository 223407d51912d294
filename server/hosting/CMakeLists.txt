helipad_library(hosting
  SOURCES
    control_groups.cpp cores.cpp fair_scheduler.cpp load_balance.cpp memory.cpp player_moves.cpp room_pool.cpp
    room_runner.cpp room_thread.cpp server.cpp tick_schedule.cpp
  PUBLIC helipad::net
  PRIVATE fmt::fmt)
