# A world's state as plain values, for saves.
helipad_library(checkpoint SOURCES capture.cpp guestbook.cpp restore.cpp PUBLIC helipad::sim)
