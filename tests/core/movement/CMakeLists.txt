# It links nothing but helipad::movement, to show that clients need neither the world nor Jolt.
helipad_tests(movement SOURCES replica_without_physics_test.cpp entity_store_test.cpp PRIVATE helipad::movement)
