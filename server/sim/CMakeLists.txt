# Apart, so that only these files are compiled with Jolt's flags.
helipad_library(physics
  SOURCES contacts.cpp hull.cpp jolt_shapes.cpp physics.cpp polygon_blocks.cpp tile_blocks.cpp
  PUBLIC helipad::geometry
  PRIVATE Jolt::Jolt)
set_target_properties(helipad_physics PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

helipad_library(sim
  SOURCES
    arrivals.cpp bodies.cpp capsule.cpp carry_over.cpp characters.cpp collisions.cpp controls.cpp definition.cpp
    dynamics.cpp facet_gaps.cpp facing.cpp hands.cpp helicopter.cpp homes.cpp ladders.cpp mob_hits.cpp movement.cpp
    mover.cpp obstacles.cpp one_way.cpp platforms.cpp probe.cpp replica.cpp rovers.cpp scene.cpp seats.cpp spawner.cpp
    squeeze.cpp terrain.cpp tile_sensors.cpp world.cpp world_state.cpp
  PUBLIC Boost::headers helipad::geometry
  PRIVATE helipad::physics)

add_subdirectory(checkpoint)
