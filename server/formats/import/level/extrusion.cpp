#include "server/formats/import/level/extrusion.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace helipad::formats {
namespace {

Vec3 middle_of_depth(const Plane& plane, Vec2 pixels, double depth) {
    return plane.to_world(pixels) + up_axis * (plane.kind == PlaneKind::floor ? depth / 2 : 0);
}

bool is_rectangle(std::span<const Vec2> corners) {
    if (corners.size() != 4) return false;
    for (std::size_t i = 0; i < 4; ++i) {
        const Vec2 in = corners[(i + 1) % 4] - corners[i];
        const Vec2 out = corners[(i + 2) % 4] - corners[(i + 1) % 4];
        if (std::abs(dot(in, out)) >= 1e-6 * length(in) * length(out)) return false;
    }
    return true;
}

// Turned as little as it can be, so that its top stays its top.
PlacedShape extrude_rectangle(const Plane& plane, std::span<const Vec2> corners, double depth) {
    Vec2 along = corners[1] - corners[0];
    Vec2 across = corners[2] - corners[1];
    if (std::abs(along.y) > std::abs(along.x)) std::swap(along, across);
    const double width = length(along) / plane.pixels_per_meter;
    const double height = length(across) / plane.pixels_per_meter;
    Shape box;
    box.size = plane.kind == PlaneKind::floor ? Vec3{width, depth, height} : Vec3{width, height, depth};
    return {box,
            {middle_of_depth(plane, (corners[0] + corners[2]) * 0.5, depth),
             plane.rotation_for(std::atan(along.y / along.x))}};
}

// `ring` runs counter-clockwise as seen from the plane's normal.
Mesh prism(const Plane& plane, std::span<const Vec2> ring, Vec2 middle, double depth) {
    Mesh mesh;
    for (const Vec2 corner : ring) {
        const Vec2 at = (corner - middle) * (1 / plane.pixels_per_meter);
        for (const double side : {depth / 2, -depth / 2})
            mesh.vertices.push_back(plane.kind == PlaneKind::floor ? Vec3{at.x, side, at.y} : Vec3{at.x, -at.y, side});
    }
    const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t near = 0; near < count; near += 2) {
        const std::uint32_t next = (near + 2) % count;
        mesh.triangles.push_back({near, near + 1, next + 1});
        mesh.triangles.push_back({near, next + 1, next});
        if (near == 0 || next == 0) continue;
        mesh.triangles.push_back({0, near, next});
        mesh.triangles.push_back({1, next + 1, near + 1});
    }
    return mesh;
}

}  // namespace

double signed_area(std::span<const Vec2> polygon) {
    double twice = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i)
        twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    return twice / 2;
}

std::optional<PlacedShape> extrude_polygon(const Plane& plane, std::span<const Vec2> corners, double depth) {
    const double area = signed_area(corners);
    if (!std::isfinite(area) || std::abs(area) < 1e-9) return std::nullopt;
    if (is_rectangle(corners)) return extrude_rectangle(plane, corners, depth);

    std::vector<Vec2> ring(corners.begin(), corners.end());
    ring.erase(std::ranges::unique(ring).begin(), ring.end());
    if (ring.front() == ring.back()) ring.pop_back();
    if (area > 0) std::ranges::reverse(ring);  // y points down
    const auto [left, right] = std::ranges::minmax(ring, {}, &Vec2::x);
    const auto [top, bottom] = std::ranges::minmax(ring, {}, &Vec2::y);
    const Vec2 middle{(left.x + right.x) / 2, (top.y + bottom.y) / 2};
    return PlacedShape{convex_shape(prism(plane, ring, middle, depth)),
                       {middle_of_depth(plane, middle, depth), plane.rotation_for(0)}};
}

PlacedShape extrude_circle(const Plane& plane, Vec2 centre, double radius, double depth) {
    Shape shape;
    shape.radius = radius / plane.pixels_per_meter;
    shape.type = plane.kind == PlaneKind::floor ? ShapeType::cylinder : ShapeType::sphere;
    if (shape.type == ShapeType::cylinder) shape.height = depth;
    return {shape, {middle_of_depth(plane, centre, depth), plane.rotation_for(0)}};
}

std::vector<Vec2> ellipse_corners(Vec2 size) {
    constexpr int count = 16;
    std::vector<Vec2> corners;
    corners.reserve(count);
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * i / count;
        corners.push_back({std::cos(angle) * size.x / 2, std::sin(angle) * size.y / 2});
    }
    return corners;
}

}  // namespace helipad::formats
