#pragma once

#include <vector>

#include "server/sim/scene.hpp"

namespace helipad::sim {

// Whether the touch is with something that passes through the body.
bool passes(const Node& body, const Touch& touch);

// Nothing can stop a platform, so one that would crush loose bodies against something else passes through them
// until they are apart again. Returns the bodies that were caught in the last step, sorted, which must undo it.
std::vector<EntityId> relieve_squeezes(Scene& scene);

}  // namespace helipad::sim
