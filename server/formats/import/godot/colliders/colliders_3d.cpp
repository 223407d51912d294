#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/colliders/collider_builder.hpp"
#include "server/formats/import/godot/scene/model_scene.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats::godot {
namespace {

// Points whose hull is the shape, or nearly so if it is round.
std::vector<Vec3> hull_points(const Shape& shape) {
    if (shape.mesh) return shape.mesh->vertices;
    std::vector<Vec3> points;
    if (shape.type == ShapeType::box) {
        for (const double x : {-0.5, 0.5})
            for (const double y : {-0.5, 0.5})
                for (const double z : {-0.5, 0.5})
                    points.push_back({x * shape.size.x, y * shape.size.y, z * shape.size.z});
        return points;
    }
    const auto add_rings = [&](double radius, double y, int count) {
        for (int i = 0; i < count; ++i)
            for (const double side : {y, -y}) {
                const double angle = 2 * std::numbers::pi * i / count;
                points.push_back({radius * std::cos(angle), side, radius * std::sin(angle)});
            }
    };
    if (shape.type == ShapeType::cylinder) {
        add_rings(shape.radius, shape.height / 2, 32);
        return points;
    }
    const double straight = shape.type == ShapeType::capsule ? shape.height / 2 - shape.radius : 0;
    for (int ring = 0; ring <= 4; ++ring) {
        const double latitude = std::numbers::pi / 8 * ring;
        add_rings(shape.radius * std::cos(latitude), straight + shape.radius * std::sin(latitude), ring == 4 ? 1 : 16);
    }
    return points;
}

std::optional<Shape> scaled_exactly(Shape shape, Vec3 scale) {
    const auto same = [](double a, double b) { return std::abs(a - b) < 1e-3 * a; };
    if (shape.type == ShapeType::box) {
        shape.size = {shape.size.x * scale.x, shape.size.y * scale.y, shape.size.z * scale.z};
        return shape;
    }
    if (shape.mesh || !same(scale.x, scale.z) || (shape.type != ShapeType::cylinder && !same(scale.x, scale.y)))
        return std::nullopt;
    shape.radius *= scale.x;
    shape.height *= scale.y;
    return shape;
}

// Places the points, and then makes them relative to the middle of their bounds, which it returns.
Vec3 transform_and_centre(std::vector<Vec3>& points, const Affine& frame) {
    Bounds bounds{frame * points.front(), frame * points.front()};
    for (Vec3& point : points) {
        point = frame * point;
        bounds = merged(bounds, {point, point});
    }
    const Vec3 middle = (bounds.min + bounds.max) / 2;
    for (Vec3& point : points) point -= middle;
    return middle;
}

// Godot lists each triangle's corners, clockwise.
Mesh mesh_of_faces(PropertyValue data) {
    const auto n = data.numbers(9);
    Mesh mesh;
    std::map<std::array<double, 3>, std::uint32_t> numbers;
    const auto vertex = [&](std::size_t i) {
        const auto [entry, is_new] = numbers.try_emplace({n[i], n[i + 1], n[i + 2]}, mesh.vertices.size());
        if (is_new) mesh.vertices.push_back({n[i], n[i + 1], n[i + 2]});
        return entry->second;
    };
    for (std::size_t i = 0; i < n.size(); i += 9) mesh.triangles.push_back({vertex(i), vertex(i + 6), vertex(i + 3)});
    return mesh;
}

const Mesh& shared_mesh(ImportContext& context, PropertyValue data) {
    const auto [entry, is_new] = context.concave_meshes.try_emplace(data.value);
    if (is_new) entry->second = mesh_of_faces(data);
    return entry->second;
}

Mesh mesh_of_heights(const GodotObject& shape) {
    const auto width = static_cast<std::uint32_t>(std::max(shape["map_width"].integer(2), 1));
    const auto depth = static_cast<std::uint32_t>(std::max(shape["map_depth"].integer(2), 1));
    const PropertyValue data = shape["map_data"];
    const std::vector<double> level(4);
    // Not `numbers`, since NaN makes a hole.
    const std::vector<double>& heights = data ? data.value->numbers : level;
    if (heights.size() != std::size_t{width} * depth)
        (data                 ? data
         : shape["map_width"] ? shape["map_width"]
                              : shape["map_depth"])
            .fail(fmt::format("a height map of {} by {} has {} heights", width, depth, heights.size()));
    Mesh mesh;
    const auto is_ground = [&](std::uint32_t i) { return std::abs(heights[i]) < 1e15; };
    for (std::uint32_t i = 0; i < heights.size(); ++i) {
        const std::uint32_t x = i % width;
        const std::uint32_t z = i / width;
        mesh.vertices.push_back({x - (width - 1) / 2.0, is_ground(i) ? heights[i] : 0, z - (depth - 1) / 2.0});
        if (x + 1 == width || z + 1 == depth) continue;
        for (const Triangle triangle : {Triangle{i, i + width, i + 1}, Triangle{i + 1, i + width, i + width + 1}})
            if (std::ranges::all_of(triangle, is_ground)) mesh.triangles.push_back(triangle);
    }
    return mesh;
}

Affine boundary_frame(PropertyValue plane, const Affine& frame) {
    constexpr std::array<double, 4> level{0, 1, 0, 0};
    const std::span<const double> n = plane ? plane.exact_numbers(4) : level;
    const Vec3 normal = normalized(Vec3{n[0], n[1], n[2]});
    const Affine back = inverse_affine(frame);
    const Vec3 up = normalized(Vec3{dot(back.x, normal), dot(back.y, normal), dot(back.z, normal)});
    const Vec3 z = normalized(cross(std::abs(up.x) < 0.9 ? right_axis : up_axis, up));
    return {cross(up, z), up, z, frame * (normal * n[3]) - up * (boundary_thickness / 2)};
}

}  // namespace

Shape transformed_shape(const Shape& shape, const Pose& pose) {
    Mesh mesh = shape.mesh ? *shape.mesh : Mesh{hull_points(shape)};
    for (Vec3& vertex : mesh.vertices) vertex = pose * vertex;
    if (shape.type == ShapeType::mesh) return mesh_shape(std::move(mesh));
    return shape.mesh ? convex_shape(std::move(mesh)) : sim::convex_hull(mesh.vertices).value_or(shape);
}

void ColliderBuilder::add(const GodotNode& node, PlacedShape placed) {
    Shape& shape = placed.shape;
    context_.count_bytes(node, 1024 + (shape.mesh ? 64 * shape.mesh->triangles.size() : 0));
    if (!shape.mesh) {
        shape.size = {std::max(shape.size.x, min_thickness), std::max(shape.size.y, min_thickness),
                      std::max(shape.size.z, min_thickness)};
        shape.radius = std::max(shape.radius, min_thickness);
        shape.height = std::max(shape.height, shape.type == ShapeType::capsule ? 2 * shape.radius : min_thickness);
    }
    colliders.push_back({std::move(placed), &node});
}

void ColliderBuilder::report_other_shape(const GodotNode& node, const GodotObject& shape) {
    if (shape.type.starts_with("SeparationRay"))
        context_.warn(node, fmt::format("a {} is no solid shape; use another", shape.type));
    else
        context_.refuse(node, fmt::format("its shape is a {}", shape.type));
}

void ColliderBuilder::add_hull(const GodotNode& node, std::vector<Vec3> points, const Affine& frame) {
    context_.count_bytes(node, 128 * points.size());
    if (points.size() >= 3) {
        const Vec3 middle = transform_and_centre(points, frame);
        auto hull = sim::convex_hull(points);
        if (!hull) {
            // A flat one, such as a floor's, is given some thickness.
            std::vector<Vec3> thick;
            for (const Vec3 point : points)
                for (const Vec3 corner : hull_points({.size = {min_thickness, min_thickness, min_thickness}}))
                    thick.push_back(point + corner);
            hull = sim::convex_hull(thick);
        }
        if (hull) {
            add(node, {std::move(*hull), {middle}});
            return;
        }
    }
    context_.warn(node, "its convex shape has no volume");
}

void ColliderBuilder::add_mesh(const GodotNode& node, Mesh mesh, const Affine& frame) {
    if (mesh.triangles.empty()) {
        context_.warn(node, "its shape has no triangles");
        return;
    }
    const Vec3 middle = transform_and_centre(mesh.vertices, frame);
    if (frame.determinant() < 0)
        for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    add(node, {mesh_shape(std::move(mesh)), {middle}});
}

void ColliderBuilder::add_solid(const GodotNode& node, const Shape& shape, const Affine& frame) {
    if (shape.type == ShapeType::mesh)
        add_mesh(node, *shape.mesh, frame);
    else if (auto exact = scaled_exactly(shape, frame.scale()); exact && !frame.is_skewed())
        add(node, {std::move(*exact), {frame.origin, frame.rotation()}});
    else
        add_hull(node, hull_points(shape), frame);
}

void ColliderBuilder::add_prism(const GodotNode& node, std::span<const Vec2> polygon, double from_z, double to_z,
                                const Affine& frame) {
    for (const auto& piece : decompose(node, polygon)) {
        std::vector<Vec3> points;
        for (const Vec2 corner : piece)
            for (const double z : {from_z, to_z}) points.push_back({corner.x, corner.y, z});
        add_hull(node, std::move(points), frame);
    }
}

void ColliderBuilder::add_shape_3d(const GodotNode& node, const GodotObject& shape, const Affine& frame) {
    const auto round = [&](ShapeType type) {
        return Shape{.type = type, .radius = shape["radius"].number(0.5), .height = shape["height"].number(2)};
    };
    if (const PropertyValue why = shape[unsupported_property])
        context_.refuse(node, std::string(why.text()));
    else if (shape.type == "BoxShape3D")
        add_solid(node, {.size = shape["size"].vec3(shape["extents"].vec3({0.5, 0.5, 0.5}) * 2)}, frame);
    else if (shape.type == "SphereShape3D")
        add_solid(node, round(ShapeType::sphere), frame);
    else if (shape.type == "CapsuleShape3D")
        add_solid(node, round(ShapeType::capsule), frame);
    else if (shape.type == "CylinderShape3D")
        add_solid(node, round(ShapeType::cylinder), frame);
    else if (shape.type == "ConvexPolygonShape3D")
        add_hull(node, shape["points"].points_3d(), frame);
    else if (shape.type == "ConcavePolygonShape3D")
        add_mesh(node, shared_mesh(context_, shape["data"]), frame);
    else if (shape.type == "HeightMapShape3D")
        add_mesh(node, mesh_of_heights(shape), frame);
    else if (shape.type == "WorldBoundaryShape3D")
        add_solid(node, {.size = {boundary_width, boundary_thickness, boundary_width}},
                  boundary_frame(shape["plane"], frame));
    else
        report_other_shape(node, shape);
}

void ColliderBuilder::add_collider_3d(const GodotNode& node, const Affine& frame) {
    if (node.type == "CollisionPolygon3D") {
        const double depth = node["depth"].number(1);
        add_prism(node, node["polygon"].points_2d(), -depth / 2, depth / 2, frame);
    } else if (const auto shape = context_.collision_resource(node, node["shape"])) {
        add_shape_3d(node, *shape, frame);
    }
}

}  // namespace helipad::formats::godot
