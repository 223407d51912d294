helipad_library(godot SOURCES import.cpp PUBLIC helipad::level PRIVATE fmt::fmt)
