# A world's state as plain values, for saves.
helipad_library(checkpoint SOURCES capture.cpp restore.cpp whereabouts.cpp PUBLIC helipad::sim)
