# What the importers share.
helipad_library(level SOURCES convex_pieces.cpp flat.cpp PUBLIC helipad::protocol helipad::sim)
