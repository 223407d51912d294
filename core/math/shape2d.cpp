#include "core/math/shape2d.hpp"

#include <array>
#include <cstddef>
#include <numbers>
#include <tuple>
#include <utility>

namespace helipad {
namespace {

// In pixels. A shape that touches a cell still only touches it after the rounding of a quarter turn.
constexpr double touch_tolerance = 1e-9;

template <typename Test>
bool any_edge(const std::vector<Vec2>& corners, const Test& test) {
    Vec2 from = corners.back();
    for (const Vec2 to : corners) {
        if (test(from, to)) return true;
        from = to;
    }
    return false;
}

// 1 if the corners run from +x towards +y, else -1.
double winding(const std::vector<Vec2>& corners) {
    double area = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    return area < 0 ? -1 : 1;
}

bool overlaps(const Rect& a, const Rect& b) {
    return a.max.x > b.min.x + touch_tolerance && a.min.x < b.max.x - touch_tolerance &&
           a.max.y > b.min.y + touch_tolerance && a.min.y < b.max.y - touch_tolerance;
}

bool has_separating_edge(const std::vector<Vec2>& corners, const Rect& rect) {
    const double sign = winding(corners);
    return any_edge(corners, [&](Vec2 from, Vec2 to) {
        if (from == to) return false;
        const Vec2 inwards = Vec2{from.y - to.y, to.x - from.x} * sign;
        const Vec2 deepest{inwards.x > 0 ? rect.max.x : rect.min.x, inwards.y > 0 ? rect.max.y : rect.min.y};
        return dot(deepest - from, inwards) <= touch_tolerance * (std::abs(inwards.x) + std::abs(inwards.y));
    });
}

Vec2 nearest_on_segment(Vec2 from, Vec2 to, Vec2 point) {
    const Vec2 edge = to - from;
    const double squared = dot(edge, edge);
    return squared > 0 ? from + edge * std::clamp(dot(point - from, edge) / squared, 0.0, 1.0) : from;
}

// Two convex polygons that lie apart are nearest at a corner of one of them.
bool radius_overlaps(const Shape2D& shape, const Rect& rect) {
    const double reach = shape.radius - touch_tolerance;
    if (reach <= 0) return false;
    const auto near = [&](Vec2 a, Vec2 b) { return dot(a - b, a - b) < reach * reach; };
    const std::array<Vec2, 4> rect_corners{rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}};
    return any_edge(shape.corners, [&](Vec2 from, Vec2 to) {
        return near(to, {std::clamp(to.x, rect.min.x, rect.max.x), std::clamp(to.y, rect.min.y, rect.max.y)}) ||
               std::ranges::any_of(rect_corners,
                                   [&](Vec2 corner) { return near(corner, nearest_on_segment(from, to, corner)); });
    });
}

Rect corner_bounds(const std::vector<Vec2>& corners) {
    if (corners.empty()) return {};
    Rect rect{corners[0], corners[0]};
    for (const Vec2 corner : corners) {
        rect.min = {std::min(rect.min.x, corner.x), std::min(rect.min.y, corner.y)};
        rect.max = {std::max(rect.max.x, corner.x), std::max(rect.max.y, corner.y)};
    }
    return rect;
}

Shape2D box_outline(const Plane& plane, Vec3 size, const Pose& pose) {
    std::vector<Vec2> points;
    points.reserve(8);
    for (const double x : {-size.x, size.x})
        for (const double y : {-size.y, size.y})
            for (const double z : {-size.z, size.z}) points.push_back(plane.to_pixels(pose * (Vec3{x, y, z} / 2)));
    return Shape2D::convex(std::move(points));
}

Shape2D mesh_outline(const Plane& plane, const Mesh& mesh, const Pose& pose) {
    std::vector<Vec2> points;
    points.reserve(mesh.vertices.size());
    for (const Vec3 vertex : mesh.vertices) points.push_back(plane.to_pixels(pose * vertex));
    return Shape2D::convex(std::move(points));
}

// Exact when seen along its axis or from the side; otherwise its rims are polygons, within 0.5% of the radius.
Shape2D cylinder_outline(const Plane& plane, const Shape& shape, const Pose& pose) {
    constexpr std::size_t rim_points = 32;
    const Vec3 axis = pose.rotation * up_axis;
    const Vec3 across = cross(axis, plane.normal());
    if (length(across) < 1e-6) return {{plane.to_pixels(pose.position)}, shape.radius * plane.pixels_per_meter};
    const Vec3 u = normalized(across) * shape.radius;
    const Vec3 v = cross(axis, u);
    std::vector<Vec2> points;
    points.reserve(2 * rim_points);
    for (std::size_t i = 0; i < rim_points; ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / rim_points;
        const Vec3 middle = pose.position + u * std::cos(angle) + v * std::sin(angle);
        for (const double end : {-0.5, 0.5}) points.push_back(plane.to_pixels(middle + axis * (end * shape.height)));
    }
    return Shape2D::convex(std::move(points));
}

}  // namespace

Shape2D Shape2D::circle(double radius) {
    return {{Vec2{}}, radius};
}

Shape2D Shape2D::rectangle(Vec2 size) {
    const Vec2 half = size * 0.5;
    return {{{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}}};
}

Shape2D Shape2D::capsule(double radius, double height) {
    const double half = std::max(height / 2 - radius, 0.0);
    return {{{0, -half}, {0, half}}, radius};
}

// Andrew's monotone chain.
Shape2D Shape2D::convex(std::vector<Vec2> points) {
    std::ranges::sort(points, [](Vec2 a, Vec2 b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); });
    points.erase(std::ranges::unique(points).begin(), points.end());
    if (points.size() < 3) return {std::move(points)};
    std::vector<Vec2> hull;
    hull.reserve(points.size() + 1);
    for (int side = 0; side < 2; ++side) {
        const std::size_t start = hull.size();
        for (const Vec2 point : points) {
            while (hull.size() >= start + 2 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return {std::move(hull)};
}

Shape2D Shape2D::transformed(Vec2 position, double rotation, double scale) const {
    const Vec2 x_axis = Vec2{std::cos(rotation), std::sin(rotation)} * scale;
    const Vec2 y_axis{-x_axis.y, x_axis.x};
    Shape2D result{corners, radius * std::abs(scale)};
    for (Vec2& corner : result.corners) corner = position + x_axis * corner.x + y_axis * corner.y;
    return result;
}

Rect bounds_of(const Shape2D& shape) {
    const Rect core = corner_bounds(shape.corners);
    const Vec2 margin{shape.radius, shape.radius};
    return {core.min - margin, core.max + margin};
}

bool overlaps(const Shape2D& shape, const Rect& rect) {
    if (shape.corners.empty()) return false;
    return (overlaps(corner_bounds(shape.corners), rect) && !has_separating_edge(shape.corners, rect)) ||
           radius_overlaps(shape, rect);
}

Shape2D project_onto(const Plane& plane, const Shape& shape, const Pose& pose) {
    const double radius = shape.radius * plane.pixels_per_meter;
    switch (shape.type) {
        case ShapeType::convex:
        case ShapeType::mesh:
            return mesh_outline(plane, *shape.mesh, pose);
        case ShapeType::box:
            return box_outline(plane, shape.size, pose);
        case ShapeType::cylinder:
            return cylinder_outline(plane, shape, pose);
        case ShapeType::capsule: {
            const Vec3 end{0, std::max(shape.height / 2 - shape.radius, 0.0), 0};
            return {{plane.to_pixels(pose * end), plane.to_pixels(pose * -end)}, radius};
        }
        case ShapeType::sphere:
            break;
    }
    return {{plane.to_pixels(pose.position)}, radius};
}

}  // namespace helipad
