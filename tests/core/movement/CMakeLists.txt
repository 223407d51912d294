# It links nothing but helipad::movement, to show that clients need neither the world nor Jolt.
helipad_tests(movement
  SOURCES convex_test.cpp entity_store_test.cpp replica_without_world_test.cpp
  PRIVATE helipad::movement)
