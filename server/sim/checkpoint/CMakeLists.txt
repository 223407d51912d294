# A world's state as plain values, for saves.
helipad_library(checkpoint SOURCES capture.cpp last_positions.cpp restore.cpp PUBLIC helipad::sim)
