# What clients run too. It needs nothing else of the simulation, and no Jolt.
helipad_library(movement
  SOURCES
    arrivals.cpp bodies.cpp capsule.cpp characters.cpp dynamics.cpp entity_def.cpp facet_gaps.cpp free_space.cpp
    helicopter.cpp impacts.cpp ladders.cpp movement.cpp mover.cpp obstacles.cpp one_way.cpp platform_sweep.cpp
    platforms.cpp polygon_blocks.cpp reach.cpp replica.cpp scene.cpp seats.cpp squeeze.cpp terrain.cpp tile_blocks.cpp
  PUBLIC Boost::headers helipad::geometry)

# Apart, so that only these files are compiled with Jolt's flags.
helipad_library(physics
  SOURCES contacts.cpp hull.cpp jolt_physics.cpp jolt_shapes.cpp overlap_limit.cpp substeps.cpp tile_seams.cpp
  PUBLIC helipad::movement
  PRIVATE Jolt::Jolt)
set_target_properties(helipad_physics PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

helipad_library(sim
  SOURCES
    carry_over.cpp collisions.cpp controls.cpp facing.cpp hands.cpp homes.cpp mob_hits.cpp probe.cpp rovers.cpp
    script_moves.cpp spawner.cpp tile_sensors.cpp world.cpp world_scene.cpp world_state.cpp
  PUBLIC helipad::movement
  PRIVATE helipad::physics)

add_subdirectory(checkpoint)
