#include "client_sample/terminal/map/rasterize.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace helipad::terminal {
namespace {

// The pixels whose centres lie within bounds that are given as Viewport::pixel_of gives them.
template <typename Visit>
void for_pixels_in(const Bounds& bounds, const Viewport& viewport, const Visit& visit) {
    const auto index = [](double value, int count) { return static_cast<int>(std::clamp(value, 0.0, 1.0 * count)); };
    const int width = viewport.columns();
    const int height = 2 * viewport.rows();
    for (int y = index(bounds.min.z + 0.5, height); y < index(bounds.max.z + 0.5, height); ++y) {
        for (int x = index(bounds.min.x + 0.5, width); x < index(bounds.max.x + 0.5, width); ++x) visit(x, y);
    }
}

// A wall from above, or a floor from the side, is no more than its edges.
void rasterize_edge(Vec3 from, Vec3 to, const Viewport& viewport, const PixelVisitor& visit) {
    const bool level_run = std::abs(to.x - from.x) >= std::abs(to.z - from.z);
    const double start = level_run ? from.x : from.z;
    const double end = level_run ? to.x : to.z;
    const double count = level_run ? viewport.columns() : 2 * viewport.rows();
    const auto index = [&](double value) { return static_cast<int>(std::floor(std::clamp(value, -1.0, count))); };
    for (int step = index(std::min(start, end)); step <= index(std::max(start, end)); ++step) {
        const Vec3 point =
            lerp(from, to, start == end ? 0 : std::clamp((step + 0.5 - start) / (end - start), 0.0, 1.0));
        if (point.x >= 0 && point.x < viewport.columns() && point.z >= 0 && point.z < 2 * viewport.rows()) {
            visit(static_cast<int>(point.x), static_cast<int>(point.z), {point.y, point.y});
        }
    }
}

void rasterize_triangle(Vec3 a, Vec3 b, Vec3 c, const Viewport& viewport, const PixelVisitor& visit) {
    const Bounds bounds = merged(merged({a, a}, {b, b}), {c, c});
    if (bounds.max.x < 0 || bounds.max.z < 0 || bounds.min.x > viewport.columns() || bounds.min.z > 2 * viewport.rows())
        return;
    const Vec3 normal = cross(b - a, c - a);
    if (std::abs(normal.y) <= std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z)) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
            rasterize_edge(from, to, viewport, visit);
        return;
    }
    for_pixels_in(bounds, viewport, [&](int x, int y) {
        constexpr double epsilon = 1e-9;
        const Vec3 offset = Vec3{x + 0.5, 0, y + 0.5} - a;
        const double u = cross(offset, c - a).y / normal.y;
        const double v = cross(b - a, offset).y / normal.y;
        const double height = a.y + u * (b.y - a.y) + v * (c.y - a.y);
        if (u >= -epsilon && v >= -epsilon && u + v <= 1 + epsilon) visit(x, y, {height, height});
    });
}

void rasterize_mesh(const Mesh& mesh, const Pose& pose, const Viewport& viewport, const PixelVisitor& visit) {
    std::vector<Vec3> points;
    points.reserve(mesh.vertices.size());
    for (const Vec3 vertex : mesh.vertices) points.push_back(viewport.pixel_of(pose * vertex));
    for (const auto& [a, b, c] : mesh.triangles) rasterize_triangle(points[a], points[b], points[c], viewport, visit);
}

Shape widened(const SceneCollider& collider, const Viewport& viewport) {
    const double pixel = viewport.metres_per_column();
    Shape shape = collider.shape;
    const Vec3 out = inverse(collider.pose.rotation) * viewport.towards_viewer();
    const auto widen = [&](double size, double depthwise) {
        return std::abs(depthwise) > 0.3 ? size : std::max(size, pixel);
    };
    shape.size = {widen(shape.size.x, out.x), widen(shape.size.y, out.y), widen(shape.size.z, out.z)};
    shape.radius = std::max(shape.radius, pixel * 0.6);
    return shape;
}

// A polygon that could pass between the pixels' centres is drawn as its box.
void rasterize_thin_polygon(const SceneCollider& collider, const Viewport& viewport, const PixelVisitor& visit) {
    const std::vector<Vec2>& corners = collider.polygon->corners;
    if (corners.empty()) return;
    const auto place = [&](Vec2 point) {
        return viewport.pixel_of(collider.layer->plane.to_world(collider.corner + point));
    };
    Bounds bounds{place(corners[0]), place(corners[0])};
    for (const Vec2 corner : corners) bounds = merged(bounds, {place(corner), place(corner)});
    if (std::min(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) >= 1) return;
    const auto interval = intersect_line({.shape = collider.shape, .pose = collider.pose},
                                         {viewport.project(collider.pose.position), viewport.towards_viewer()});
    if (!interval) return;
    const Vec3 middle = (bounds.min + bounds.max) / 2;
    for_pixels_in(merged(bounds, expanded({middle, middle}, 0.5)), viewport,
                  [&](int x, int y) { visit(x, y, *interval); });
}

}  // namespace

void rasterize(const SceneCollider& collider, const Viewport& viewport, const PixelVisitor& visit) {
    if (collider.shape.mesh) {
        rasterize_mesh(*collider.shape.mesh, collider.pose, viewport, visit);
        return;
    }
    if (collider.polygon != nullptr) rasterize_thin_polygon(collider, viewport, visit);
    SceneCollider wide = collider;
    wide.shape = widened(collider, viewport);
    const Pose in_view = viewport.to_map() * wide.pose;
    const Bounds metres = bounds_of(wide.shape, in_view);
    const Pose back = inverse(viewport.to_map());
    const Bounds pixels{viewport.pixel_of(back * metres.min), viewport.pixel_of(back * metres.max)};
    for_pixels_in(expanded(pixels, 0.5), viewport, [&](int x, int y) {
        const auto interval = intersect_line(wide, {viewport.position_of_pixel(x, y), viewport.towards_viewer()});
        if (interval) visit(x, y, *interval);
    });
}

}  // namespace helipad::terminal
