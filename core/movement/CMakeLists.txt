helipad_library(movement
  SOURCES
    replica.cpp bodies/character_impacts.cpp bodies/contact_solver.cpp bodies/dynamic_bodies.cpp bodies/helicopter.cpp
    bodies/joints.cpp bodies/physics_driver.cpp bodies/platform_sweep.cpp bodies/squeeze.cpp bodies/vehicle_contacts.cpp
    bodies/vehicle_controller.cpp bodies/vehicle_physics.cpp characters/character_controller.cpp
    characters/character_movement.cpp characters/character_placement.cpp characters/ladders.cpp characters/seats.cpp
    collision/capsule.cpp collision/capsule_sweeper.cpp collision/convex.cpp collision/facet_distance.cpp
    collision/free_space.cpp collision/line_of_sight.cpp collision/manifold.cpp collision/obstacles.cpp
    collision/one_way.cpp collision/polygon_blocks.cpp collision/ray_cast.cpp collision/tile_blocks.cpp
    collision/tile_colliders.cpp collision/tile_seams.cpp controllers/controller_runner.cpp
    controllers/controller_status.cpp entities/entity_def.cpp entities/entity_store.cpp entities/kinematic.cpp
    entities/movement_capture.cpp
  PUBLIC Boost::headers helipad::math)
