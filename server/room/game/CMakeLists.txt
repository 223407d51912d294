# The world and its scripts. A room changes them only through Game.
helipad_library(game
  SOURCES buttons.cpp controller_log.cpp game.cpp nearest.cpp refusal.cpp
  PUBLIC helipad::checkpoint helipad::protocol helipad::script
  PRIVATE fmt::fmt)
