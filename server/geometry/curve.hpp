#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/geometry/vector.hpp"

namespace helipad {

// The handles are relative to the position. A 2D curve leaves z at zero.
struct Anchor {
    Vec3 position, in, out;
};

// A chain of cubic Béziers, baked and sampled by distance as Godot 4's Curve2D does it.
class Curve {
public:
    Curve(std::span<const Anchor> anchors, double bake_interval);

    [[nodiscard]] double length() const;
    [[nodiscard]] std::span<const Vec3> baked_points() const { return points_; }
    // Distances are clamped to the curve.
    [[nodiscard]] Vec3 position_at(double distance, bool cubic) const;
    // A unit vector, or zero where the curve has no direction.
    [[nodiscard]] Vec3 direction_at(double distance) const;

private:
    std::vector<Vec3> points_;
    std::vector<Vec3> directions_;
    std::vector<double> distances_;
};

}  // namespace helipad
