#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/math/plane.hpp"
#include "core/math/shape.hpp"

// From the 2D shapes of an editor to solids.
namespace helipad::formats {

inline constexpr std::size_t max_polygon_corners = 4096;

// Convex polygons that together cover a simple polygon of either winding; one if it is convex and small enough for a
// hull. None if it has no area, crosses itself or has more than max_polygon_corners.
std::vector<std::vector<Vec2>> decompose_convex(std::span<const Vec2> polygon);

// Positive if the corners turn from +x towards +y.
double signed_area(std::span<const Vec2> polygon);

struct PlacedShape {
    Shape shape;
    Pose pose;  // in the world, at the middle of the shape's bounds
};

// A convex polygon, in the plane's pixels, as a solid that is `depth` metres deep in the way of a tile layer. A
// rectangle becomes a box. Nothing if it has no area.
std::optional<PlacedShape> extrude_polygon(const Plane& plane, std::span<const Vec2> corners, double depth = 1);

// On a wall a sphere about the plane, and on a floor a cylinder that stands on it.
PlacedShape extrude_circle(const Plane& plane, Vec2 centre, double radius, double depth = 1);

// The corners of an ellipse that is `size` across, about the origin.
std::vector<Vec2> ellipse_corners(Vec2 size);

}  // namespace helipad::formats
