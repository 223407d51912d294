#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/movement/bodies/physics.hpp"

// What the server's solver and a replica's must agree on.
namespace helipad::sim {

inline double combined_friction(const Surface& a, const Surface& b) {
    return a.friction == b.friction ? a.friction : std::sqrt(a.friction * b.friction);
}

inline double combined_bounce(const Surface& a, const Surface& b) {
    return std::max(a.bounce, b.bounce);
}

// A body that comes more slowly than this does not bounce.
inline constexpr double min_bounce_speed = 1;

// A body that goes faster than this along a floor skims it, even if it has sunk in that far.
inline constexpr double min_skim_speed = 5;
inline constexpr double max_skim_depth = 0.02;
// A body that comes at an edge more slowly than this is not tripped by it.
inline constexpr double min_edge_closing_speed = 0.02;

// How far an edge may stand above the bottom of a body that slides over it.
inline double skim_tolerance(double gravity, double seconds) {
    constexpr double leeway = 0.003;
    return penetration_slop + leeway + std::abs(gravity) * seconds * seconds;
}

// A one-way piece stops whatever is no deeper in its top than this.
inline constexpr double shallow_landing = 0.03;

// It also stops what was above it a step ago, and goes on holding that while it pushes it out. The normal points into
// the body, which has come `fallen` along it in a step.
inline bool is_stopped_by_one_way(Vec3 normal, double depth, double fallen, bool was_held) {
    constexpr double least_up = 0.5;
    return normal.y >= least_up && (depth <= shallow_landing || depth <= shallow_landing + fallen || was_held);
}

// The axes along which a solver keeps a body from moving. Jolt can do so only along the world's own.
inline std::uint8_t locked_position_axes(const BodyDef& def) {
    constexpr double aligned = 1 - 1e-10;
    if (!def.axis) return def.locked.position;
    const auto bit = [](double share, unsigned value) { return std::abs(share) > aligned ? value : 0U; };
    return static_cast<std::uint8_t>(def.locked.position | bit(def.axis->x, 1) | bit(def.axis->y, 2) |
                                     bit(def.axis->z, 4));
}

}  // namespace helipad::sim
