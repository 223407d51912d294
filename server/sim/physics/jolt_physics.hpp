#pragma once

#include "core/movement/bodies/physics.hpp"

// What the server asks of Jolt.
namespace helipad::sim {

std::unique_ptr<Physics> make_jolt_physics(double gravity, Physics::Capacity capacity);

// Sets up Jolt's process-wide tables, the first time.
void init_jolt();

// By more than a body may rest in another. Of two meshes, the first counts as its hull.
bool overlap_deeply(const Shape& a, const Pose& a_pose, const Shape& b, const Pose& b_pose);

}  // namespace helipad::sim
