#pragma once

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// Runs a dynamic body's controller, and adds its forces for one tick. False if the built-in movement must stand in.
bool apply_controller_forces(EntityStore& store, SimEntity& vehicle);

}  // namespace helipad::sim
