#pragma once

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// The state of the character in a helicopter's first seat, or null.
const CharacterState* pilot_of(const EntityStore& store, const SimEntity& body);
// Adds one tick of lift, torque and drag to a helicopter's own velocity and spin. Gravity is left to the physics.
void apply_helicopter_forces(EntityStore& store, SimEntity& helicopter);
// Whether the rotor is pulling it off the ground, however gently.
bool is_lifting_off(const EntityStore& store, const SimEntity& helicopter);

}  // namespace helipad::sim
