helipad_library(geometry SOURCES pose.cpp)
