#pragma once

#include <vector>

#include "server/geometry/plane.hpp"
#include "server/geometry/shape.hpp"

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
    [[nodiscard]] Shape2D placed(Vec2 position, double rotation, double scale) const;
};

struct Rect {
    Vec2 min, max;
};

Rect bounds_of(const Shape2D& shape);
// Exact touching is not overlap.
bool overlaps(const Shape2D& shape, const Rect& rect);
// The shadow that a 3D shape casts along the plane's normal. A mesh's has its hollows filled in.
Shape2D outline_on(const Plane& plane, const Shape& shape, const Pose& pose);

}  // namespace helipad
