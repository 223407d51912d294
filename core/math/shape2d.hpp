#pragma once

#include <vector>

#include "core/math/plane.hpp"
#include "core/math/shape.hpp"

namespace helipad {

// A convex region of a plane, in pixels: everything within `radius` of the polygon, segment or point in `corners`.
struct Shape2D {
    std::vector<Vec2> corners;
    double radius = 0;

    static Shape2D circle(double radius);
    static Shape2D rectangle(Vec2 size);
    // Along y; `height` includes the caps.
    static Shape2D capsule(double radius, double height);
    // The convex hull of the points, which may come in any order.
    static Shape2D convex(std::vector<Vec2> points);

    // Scaled, then rotated, then moved.
    [[nodiscard]] Shape2D transformed(Vec2 position, double rotation, double scale) const;
};

struct Rect {
    Vec2 min, max;
};

Rect bounds_of(const Shape2D& shape);
// Exact touching is not overlap.
bool overlaps(const Shape2D& shape, const Rect& rect);
// Projects a 3D shape onto the plane, along its normal. A mesh gives the convex hull of its projection.
Shape2D project_onto(const Plane& plane, const Shape& shape, const Pose& pose);

}  // namespace helipad
