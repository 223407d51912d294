#pragma once

#include <vector>

#include "server/sim/scene.hpp"

namespace helipad::sim {

// Whether the touch is with something that passes through the body.
bool passes(const Node& body, const Touch& touch);

// Nothing can stop a platform, so one that would crush loose bodies against something else passes through them
// until they are apart again. Returns the bodies that were caught in the last step, sorted, which must undo it.
std::vector<EntityId> relieve_squeezes(Scene& scene);

// The solver lets a heavy body or a wedge press a light one through a wall. Call with a body's pose after a step,
// when it has its own velocity: if its centre was about to enter something fixed, `pose` slides along that, and what
// pressed it passes. True if so.
bool stop_at_fixed(Scene& scene, Node& body, Pose& pose, Vec3 frame_velocity);

}  // namespace helipad::sim
