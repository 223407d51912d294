#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math/curve.hpp"
#include "core/math/plane.hpp"

namespace helipad {

// A named curve in the world: in pixels on a plane, or else in metres. Shared, and never changed once made.
struct Path {
    Path(std::string path_name, std::optional<Plane> on_plane, std::vector<CurvePoint> points, double interval);

    // Where a point of the curve lies in the world.
    [[nodiscard]] Vec3 to_world(Vec3 point) const;

    std::string name;
    std::optional<Plane> plane;
    std::vector<CurvePoint> anchors;
    double bake_interval;
    Curve curve;
    Bounds bounds;  // in the world
};

}  // namespace helipad
