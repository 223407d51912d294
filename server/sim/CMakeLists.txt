# Apart, so that only these files are compiled with Jolt's flags.
helipad_library(physics SOURCES physics.cpp terrain.cpp PUBLIC helipad::geometry PRIVATE Jolt::Jolt)

helipad_library(sim
  SOURCES
    bodies.cpp capsule.cpp carry_over.cpp characters.cpp definition.cpp dynamics.cpp facing.cpp helicopter.cpp homes.cpp ladders.cpp
    mob_hits.cpp movement.cpp mover.cpp obstacles.cpp platforms.cpp replica.cpp scene.cpp seats.cpp spawner.cpp
    squeeze.cpp tile_sensors.cpp world.cpp
  PUBLIC helipad::geometry
  PRIVATE helipad::physics)
