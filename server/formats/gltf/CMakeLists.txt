helipad_library(gltf SOURCES import.cpp PUBLIC helipad::level PRIVATE fmt::fmt)
