#pragma once

#include "core/movement/entities/entity_store.hpp"
#include "core/movement/entities/movement_state.hpp"

namespace helipad::sim {

MovementState movement_state_of(const EntityStore& store, const SimEntity& character);

}  // namespace helipad::sim
