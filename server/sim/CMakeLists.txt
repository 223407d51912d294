helipad_library(sim SOURCES definition.cpp PUBLIC helipad::geometry PRIVATE Jolt::Jolt)
