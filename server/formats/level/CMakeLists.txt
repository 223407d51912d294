# What the importers share.
add_library(helipad_level INTERFACE)
add_library(helipad::level ALIAS helipad_level)
target_link_libraries(helipad_level INTERFACE helipad::protocol helipad::sim)
