#pragma once

#include <memory>

#include "core/movement/bodies/physics.hpp"

namespace helipad::sim {

// A small solver for a replica, which has one dynamic body at a time. It steps that body as the server's solver would,
// against fixed and kinematic ones. The body never sleeps, and reports no contacts to scripts. Any capacity will do.
std::unique_ptr<Physics> make_vehicle_physics(double gravity, Physics::Capacity capacity);

}  // namespace helipad::sim
