# Apart, so that only these files are compiled with Jolt's flags.
helipad_library(physics
  SOURCES
    physics/contact_recorder.cpp physics/convex_hull.cpp physics/jolt_joints.cpp physics/jolt_physics.cpp
    physics/jolt_shapes.cpp physics/overlap_limit.cpp physics/substeps.cpp
  PUBLIC helipad::movement
  PRIVATE Jolt::Jolt)
set_target_properties(helipad_physics PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
# Jolt has no type information, which a class that derives from one of its constraints would need.
target_compile_options(helipad_physics PRIVATE -fno-rtti)

helipad_library(sim
  SOURCES
    rules/collision_reporter.cpp rules/facing.cpp rules/grabbing.cpp rules/joint_spec.cpp rules/lazy_path_mobs.cpp
    rules/mob_hits.cpp rules/part_moves.cpp rules/pose_history.cpp rules/respawns.cpp rules/scene_query.cpp
    rules/script_moves.cpp rules/spawner.cpp rules/tile_sensors.cpp rules/timed_disabling.cpp rules/triggers.cpp
    rules/world_entity_store.cpp
    world/reload_transfer.cpp world/shared_controllers.cpp world/world.cpp world/world_api.cpp world/world_state.cpp
  PUBLIC helipad::movement
  PRIVATE helipad::physics)

add_subdirectory(checkpoint)
