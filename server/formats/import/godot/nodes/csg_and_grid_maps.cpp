#include "server/formats/import/godot/nodes/csg_and_grid_maps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/colliders/merged_mesh.hpp"

namespace helipad::formats::godot {
namespace {

std::vector<Vec3> csg_cylinder_points(const GodotNode& node) {
    const int sides = std::clamp(node["sides"].integer(8), 3, 128);
    const double radius = node["radius"].number(0.5);
    const double half = node["height"].number(2) / 2;
    const double top = node["cone"].boolean(false) ? 0 : radius;
    std::vector<Vec3> points;
    for (int i = 0; i < sides; ++i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        points.push_back({radius * std::cos(angle), -half, radius * std::sin(angle)});
        points.push_back({top * std::cos(angle), half, top * std::sin(angle)});
    }
    return points;
}

void add_csg_sphere(ColliderBuilder& colliders, const GodotNode& node, const Affine& frame) {
    const double radius = node["radius"].number(0.5);
    const int sides = std::clamp(node["radial_segments"].integer(12), 4, 1024);
    const int rings = std::clamp(node["rings"].integer(6), 2, 1024);
    // It has more corners than a convex shape may have, and so is nearly round.
    if (std::cmp_greater(sides * (rings - 1) + 2, max_hull_vertices))
        return colliders.add_solid(node, {.type = ShapeType::sphere, .radius = radius}, frame);
    std::vector<Vec3> points{{0, radius, 0}, {0, -radius, 0}};
    for (int ring = 1; ring < rings; ++ring) {
        const double polar = std::numbers::pi * ring / rings;
        for (int side = 0; side < sides; ++side) {
            const double around = 2 * std::numbers::pi * side / sides;
            points.push_back(
                Vec3{std::sin(around) * std::sin(polar), std::cos(polar), std::cos(around) * std::sin(polar)} * radius);
        }
    }
    colliders.add_hull(node, std::move(points), frame);
}

// Returns whether its class is one that Helipad has.
bool add_csg_shape(ImportContext& context, ColliderBuilder& colliders, const GodotNode& node, const Affine& frame) {
    if (node.type == "CSGBox3D") {
        colliders.add_solid(node, {.size = node["size"].vec3({1, 1, 1})}, frame);
    } else if (node.type == "CSGSphere3D") {
        add_csg_sphere(colliders, node, frame);
    } else if (node.type == "CSGCylinder3D") {
        colliders.add_hull(node, csg_cylinder_points(node), frame);
    } else if (node.type == "CSGPolygon3D" && node["mode"].integer(0) == 0) {
        const std::vector<Vec2> square{{0, 0}, {0, 1}, {1, 1}, {1, 0}};
        colliders.add_prism(node, node["polygon"] ? node["polygon"].points_2d() : square, -node["depth"].number(1), 0,
                            frame);
    } else if (node.type == "CSGMesh3D" && node["mesh"].is_call("SubResource")) {
        const GodotObject mesh = *context.resource(node, node["mesh"]);
        if (mesh.type == "BoxMesh") {
            colliders.add_solid(node, {.size = mesh["size"].vec3({1, 1, 1})}, frame);
        } else if (mesh.type == "PlaneMesh" && !mesh["orientation"] && !mesh["center_offset"]) {
            const Vec2 size = mesh["size"].vec2({2, 2});
            colliders.add_solid(node, {.size = {size.x, 0, size.y}}, frame);
        } else {
            return false;
        }
    } else {
        return node.type == "CSGCombiner3D" || (node.type == "CSGMesh3D" && !node["mesh"]);
    }
    return true;
}

void gather_csg(const ImportContext& context, const GodotNode& node, std::vector<const GodotNode*>& shapes) {
    shapes.push_back(&node);
    for (const GodotNode* child : node.children)
        if (role_of(*child) == NodeRole::csg && (*child)["visible"].boolean(true) && !context.left_out.contains(child))
            gather_csg(context, *child, shapes);
}

// Godot numbers the 24 ways to turn a cube as six tilts, each with four quarter turns about Z.
Quat cell_rotation(std::uint32_t index) {
    constexpr double quarter = std::numbers::pi / 2;
    const std::uint32_t tilt = index / 4;
    const Quat first = tilt < 4    ? rotation_from_vector({quarter * tilt, 0, 0})
                       : tilt == 4 ? yaw_rotation(quarter)
                                   : yaw_rotation(-quarter, 2 * quarter);
    return rotation_from_vector({0, 0, quarter * (index % 4)}) * first;
}

}  // namespace

std::vector<Collider> csg_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& root) {
    std::vector<const GodotNode*> shapes;
    gather_csg(context, root, shapes);
    for (const GodotNode* shape : shapes) {
        if (shape == &root || (*shape)["operation"].integer(0) == 0) continue;
        context.refuse(root, "CSG with a cut or an intersection");
        return {};
    }
    ColliderBuilder colliders(context);
    for (const GodotNode* shape : shapes) {
        const Affine frame = context.to_world(*shape) * animator.initial_transform(*shape);
        if (frame.is_degenerate())
            context.warn(*shape, "it is scaled to nothing");
        else if ((*shape)["flip_faces"].boolean(false) || !add_csg_shape(context, colliders, *shape, frame))
            context.refuse(*shape, fmt::format("Helipad has no shape for this {}", shape->type));
    }
    return std::move(colliders.colliders);
}

std::vector<Collider> grid_map_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& grid) {
    const auto cells = grid["data"].entry("cells").numbers(3);
    const auto library = cells.empty() ? std::nullopt : context.collision_resource(grid, grid["mesh_library"]);
    if (!library) return {};
    context.count_bytes(grid, 64 * cells.size());
    const Affine frame = context.to_world(grid) * animator.initial_transform(grid);
    const Vec3 size = grid["cell_size"].vec3({2, 2, 2});
    const double scale = grid["cell_scale"].number(1);
    const auto half = [&](std::string_view key) { return grid[key].boolean(true) ? 0.5 : 0; };
    const Vec3 centring{half("cell_center_x"), half("cell_center_y"), half("cell_center_z")};
    ColliderBuilder colliders(context);
    for (std::size_t i = 0; i < cells.size(); i += 3) {
        const auto word = [&](std::size_t n) {
            return static_cast<std::uint32_t>(static_cast<std::int64_t>(cells[i + n]));
        };
        const auto place = [](std::uint32_t bits) { return static_cast<double>(static_cast<std::int16_t>(bits)); };
        const Vec3 at = Vec3{place(word(0)), place(word(0) >> 16), place(word(1))} + centring;
        const Pose pose{{at.x * size.x, at.y * size.y, at.z * size.z}, cell_rotation((word(2) >> 16 & 31) % 24)};
        const Affine cell = frame * affine_of(pose, {scale, scale, scale});
        // Each shape is followed by its transform.
        const std::vector<PropertyValue> shapes = (*library)[fmt::format("item/{}/shapes", word(2) & 0xffff)].items();
        context.count_bytes(grid, sizeof(PropertyValue) * shapes.size());
        for (std::size_t n = 0; n < shapes.size(); n += 2) {
            const Affine placed = n + 1 < shapes.size() ? cell * affine_of(shapes[n + 1]) : cell;
            if (const auto shape = context.collision_resource(grid, shapes[n]); shape && !placed.is_degenerate())
                colliders.add_shape_3d(grid, *shape, placed);
        }
    }
    return merge_into_mesh(std::move(colliders.colliders));
}

}  // namespace helipad::formats::godot
