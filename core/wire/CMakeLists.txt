helipad_library(wire
  SOURCES channel.cpp entity_state.cpp messages.cpp state_codec.cpp state_history.cpp stream.cpp
  PUBLIC helipad::base helipad::schema
  PRIVATE fmt::fmt)
