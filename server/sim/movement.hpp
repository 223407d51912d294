#pragma once

#include "server/sim/movement_state.hpp"
#include "server/sim/scene.hpp"

namespace helipad::sim {

MovementState movement_state_of(const Scene& scene, const Node& character);

}  // namespace helipad::sim
