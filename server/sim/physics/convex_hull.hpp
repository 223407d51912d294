#pragma once

#include <optional>
#include <span>

#include "core/math/shape.hpp"

namespace helipad::sim {

// The convex shape around the points, simplified to max_hull_vertices. Nothing if they enclose no volume.
std::optional<Shape> convex_hull(std::span<const Vec3> points);

}  // namespace helipad::sim
