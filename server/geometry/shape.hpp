#pragma once

#include <cstdint>

#include "server/geometry/pose.hpp"

namespace helipad {

enum class ShapeType : std::uint8_t { box, sphere, capsule, cylinder };

// Centred on its pose. Capsules and cylinders stand along Y.
struct Shape {
    ShapeType type = ShapeType::box;
    Vec3 size{1, 1, 1};  // box
    double radius = 0.5;
    double height = 2;  // from end to end, caps included
};

Bounds bounds_of(const Shape& shape, const Pose& pose);

}  // namespace helipad
