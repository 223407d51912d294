#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "server/formats/import/godot/colliders/collider_builder.hpp"

namespace helipad::formats::godot {
namespace {

std::array<Vec2, 4> strip(Vec2 from, Vec2 to, Vec2 thickness) {
    return {from, to, to + thickness, from + thickness};
}

std::vector<Vec2> capsule_outline(double radius, double height) {
    constexpr int steps = 12;
    std::vector<Vec2> corners;
    for (const double side : {1.0, -1.0})
        for (int i = 0; i < steps + (height > 2 * radius ? 1 : 0); ++i) {
            const double angle = std::numbers::pi * i / steps;
            corners.push_back(Vec2{radius * std::cos(angle), radius * std::sin(angle) + height / 2 - radius} * side);
        }
    return corners;
}

}  // namespace

std::vector<std::vector<Vec2>> ColliderBuilder::decompose(const GodotNode& node, std::span<const Vec2> polygon) {
    context_.count_bytes(node, 256 * polygon.size());
    auto pieces = decompose_convex(polygon);
    if (pieces.empty()) context_.warn(node, "its polygon has no area or crosses itself; redraw it");
    return pieces;
}

void ColliderBuilder::add_convex_2d(const GodotNode& node, std::span<const Vec2> corners, const Affine& frame) {
    std::vector<Vec2> placed;
    for (const Vec2 corner : corners) placed.push_back(frame * corner);
    if (auto solid = extrude_polygon(context_.plane, placed))
        add(node, std::move(*solid));
    else
        context_.warn(node, "its shape has no area");
}

void ColliderBuilder::add_segment(const GodotNode& node, Vec2 from, Vec2 to) {
    if (length(to - from) < 1e-6) return;
    const Vec2 across =
        Vec2{from.y - to.y, to.x - from.x} * (2 * min_thickness * context_.plane.pixels_per_meter / length(to - from));
    add_convex_2d(node, strip(from - across * 0.5, to - across * 0.5, across), {});
}

void ColliderBuilder::add_round_2d(const GodotNode& node, double radius, double height, const Affine& frame) {
    const Plane& plane = context_.plane;
    const Vec3 scale = frame.scale();
    const bool is_circle = height <= 2 * radius;
    const bool stays_round = std::abs(scale.x - scale.y) < 1e-3 * scale.x && !frame.is_skewed();
    if (radius <= 0 || !stays_round || (!is_circle && plane.kind == PlaneKind::floor)) {
        add_convex_2d(node, capsule_outline(radius, std::max(height, 2 * radius)), frame);
        return;
    }
    PlacedShape placed = extrude_circle(plane, frame * Vec2{}, radius * scale.x);
    if (!is_circle) {
        placed.shape.type = ShapeType::capsule;
        placed.shape.height = height * scale.x / plane.pixels_per_meter;
        placed.pose.rotation = plane.rotation_for(std::atan2(-frame.y.x, frame.y.y));
    }
    add(node, std::move(placed));
}

void ColliderBuilder::add_shape_2d(const GodotNode& node, const GodotObject& shape, const Affine& frame) {
    if (shape.type == "RectangleShape2D") {
        const Vec2 half = shape["size"].vec2(shape["extents"].vec2({10, 10}) * 2) * 0.5;
        add_convex_2d(node, strip(half * -1, {half.x, -half.y}, {0, 2 * half.y}), frame);
    } else if (shape.type == "CircleShape2D") {
        add_round_2d(node, shape["radius"].number(10), 0, frame);
    } else if (shape.type == "CapsuleShape2D") {
        add_round_2d(node, shape["radius"].number(10), shape["height"].number(30), frame);
    } else if (shape.type == "SegmentShape2D") {
        add_segment(node, frame * shape["a"].vec2(), frame * shape["b"].vec2({0, 10}));
    } else if (shape.type == "ConvexPolygonShape2D") {
        for (const auto& piece : decompose(node, shape["points"].points_2d())) add_convex_2d(node, piece, frame);
    } else if (shape.type == "ConcavePolygonShape2D") {
        const std::vector<Vec2> ends = shape["segments"].points_2d();
        context_.count_bytes(node, sizeof(Vec2) * ends.size());
        for (std::size_t i = 1; i < ends.size(); i += 2) add_segment(node, frame * ends[i - 1], frame * ends[i]);
    } else if (shape.type == "WorldBoundaryShape2D") {
        const Vec2 normal = shape["normal"].vec2({0, -1});
        const Vec2 middle = frame * (normal * shape["distance"].number(0));
        const Vec3 line =
            normalized(frame.transform_vector({-normal.y, normal.x, 0})) * context_.plane.pixels_per_meter;
        const Vec2 reach = Vec2{line.x, line.y} * (boundary_width / 2);
        const Vec2 inwards = Vec2{-line.y, line.x} * std::copysign(boundary_thickness, frame.determinant());
        add_convex_2d(node, strip(middle - reach, middle + reach, inwards), {});
    } else {
        report_other_shape(node, shape);
    }
}

void ColliderBuilder::add_collider_2d(const GodotNode& node, const Affine& frame) {
    const std::size_t first = colliders.size();
    if (node.type == "CollisionShape2D") {
        if (const auto shape = context_.collision_resource(node, node["shape"])) add_shape_2d(node, *shape, frame);
    } else if (const std::vector<Vec2> polygon = node["polygon"].points_2d(); node["build_mode"].integer(0) == 1) {
        context_.count_bytes(node, sizeof(Vec2) * polygon.size());
        for (std::size_t i = 0; i < polygon.size(); ++i)
            add_segment(node, frame * polygon[i], frame * polygon[(i + 1) % polygon.size()]);
    } else {
        for (const auto& piece : decompose(node, polygon)) add_convex_2d(node, piece, frame);
    }
    if (!node["one_way_collision"].boolean(false)) return;
    for (std::size_t i = first; i < colliders.size(); ++i) colliders[i].one_way = true;
    const Vec2 direction = node["one_way_collision_direction"].vec2({0, 1});
    if (normalized(frame.transform_vector({direction.x, direction.y, 0})).y < 0.5)
        context_.warn(node, "it is one-way sideways or from below, but here stops only what comes down onto it");
}

}  // namespace helipad::formats::godot
