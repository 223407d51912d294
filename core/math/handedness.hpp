#pragma once

#include "core/math/pose.hpp"

namespace helipad {

// Converts between Unity's left-handed axes and Helipad's right-handed ones, in either direction.
constexpr Vec3 swap_handedness(Vec3 v) {
    return {v.x, v.y, 0.0 - v.z};
}
// For angular velocities and torques.
constexpr Vec3 swap_spin_handedness(Vec3 v) {
    return {0.0 - v.x, 0.0 - v.y, v.z};
}
constexpr Quat swap_handedness(Quat q) {
    return {0.0 - q.x, 0.0 - q.y, q.z, q.w};
}

}  // namespace helipad
