helipad_library(movement
  SOURCES
    replica.cpp
    bodies/character_impacts.cpp bodies/dynamic_bodies.cpp bodies/helicopter.cpp bodies/physics_driver.cpp
    bodies/platform_sweep.cpp bodies/squeeze.cpp
    characters/character_movement.cpp characters/character_placement.cpp characters/ladders.cpp characters/seats.cpp
    collision/capsule.cpp collision/capsule_sweeper.cpp collision/facet_distance.cpp collision/free_space.cpp
    collision/line_of_sight.cpp collision/obstacles.cpp collision/one_way.cpp collision/polygon_blocks.cpp
    collision/tile_blocks.cpp collision/tile_colliders.cpp
    entities/entity_def.cpp entities/entity_store.cpp entities/kinematic.cpp entities/movement_capture.cpp
  PUBLIC Boost::headers helipad::math)
