#pragma once

#include <vector>

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// Whether the touch is with something that passes through the body.
bool passes_through(const SimEntity& body, const Touch& touch);

// Nothing can stop a platform, so one that would crush dynamic bodies against something else passes through them
// until they are apart again. Returns the bodies that were caught in the last step, sorted, which must undo it.
std::vector<EntityId> resolve_squeezes(EntityStore& store);

// The solver lets a heavy body or a wedge press a light one through a wall. Call with a body's pose after a step,
// when it has its own velocity: if its centre was about to enter something fixed, `pose` slides along that, and what
// pressed it passes. True if so.
bool stop_at_fixed(EntityStore& store, SimEntity& body, Pose& pose, Vec3 frame_velocity);

}  // namespace helipad::sim
