#pragma once

#include <functional>
#include <vector>

#include "core/math/track.hpp"

namespace helipad::formats::godot {

// A track that keeps within about a millimetre, and a thousandth of a radian, of a repeating movement. `corners` are
// the seconds at which that may bend or jump.
Track bake_track(std::vector<double> corners, double period, const std::function<Pose(double)>& pose_at);

}  // namespace helipad::formats::godot
