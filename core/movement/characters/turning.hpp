#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace helipad::sim {

// Moves `angle` towards `target` by the fraction `share`, the short way round.
inline double lerp_angle(double angle, double target, double share) {
    constexpr double full_turn = 2 * std::numbers::pi;
    // Godot's angle_difference, which also settles the way round for an exact half turn.
    const double difference = std::fmod(target - angle, full_turn);
    return angle + (std::fmod(2 * difference, full_turn) - difference) * std::min(share, 1.0);
}

}  // namespace helipad::sim
