helipad_library(tiled SOURCES import.cpp PUBLIC helipad::level PRIVATE fmt::fmt)
