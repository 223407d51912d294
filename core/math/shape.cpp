#include "core/math/shape.hpp"

#include <limits>

#include "core/math/facet_tree.hpp"

namespace helipad {
namespace {

Vec3 absolute(Vec3 v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

Vec3 half_extent(const Shape& shape, Quat rotation) {
    const Vec3 ball{shape.radius, shape.radius, shape.radius};
    const Vec3 axis = absolute(rotation * up_axis);
    switch (shape.type) {
        case ShapeType::box:
        case ShapeType::convex:
        case ShapeType::mesh:
            return (absolute(rotation * right_axis) * shape.size.x + axis * shape.size.y +
                    absolute(rotation * forward_axis) * shape.size.z) /
                   2;
        case ShapeType::capsule:
            return ball + axis * std::max(shape.height / 2 - shape.radius, 0.0);
        case ShapeType::cylinder: {
            const auto rim = [&](double cosine) {
                return shape.radius * std::sqrt(std::max(1 - cosine * cosine, 0.0));
            };
            return Vec3{rim(axis.x), rim(axis.y), rim(axis.z)} + axis * (shape.height / 2);
        }
        case ShapeType::sphere:
            break;
    }
    return ball;
}

Shape shape_from_mesh(ShapeType type, Mesh mesh) {
    Vec3 reach;
    for (const Vec3 vertex : mesh.vertices) {
        const Vec3 far = absolute(vertex);
        reach = {std::max(reach.x, far.x), std::max(reach.y, far.y), std::max(reach.z, far.z)};
    }
    auto facets = std::make_shared<const FacetTree>(mesh, type == ShapeType::convex);
    return {.type = type,
            .size = reach * 2,
            .mesh = std::make_shared<const Mesh>(std::move(mesh)),
            .facets = std::move(facets)};
}

Bounds rotated_bounds(const Shape& shape, Quat rotation) {
    if (rotation == Quat{} || shape.mesh->vertices.empty()) return shape.facets->bounds();
    const Vec3 x = rotation * right_axis;
    const Vec3 y = rotation * up_axis;
    const Vec3 z = cross(x, y);
    const Vec3 first = rotation * shape.mesh->vertices.front();
    Bounds box{first, first};
    for (const Vec3 vertex : shape.mesh->vertices) {
        const Vec3 turned = x * vertex.x + y * vertex.y + z * vertex.z;
        box = merged(box, {turned, turned});
    }
    return box;
}

}  // namespace

Shape mesh_shape(Mesh mesh) {
    return shape_from_mesh(ShapeType::mesh, std::move(mesh));
}

Shape convex_shape(Mesh hull) {
    return shape_from_mesh(ShapeType::convex, std::move(hull));
}

Bounds bounds_of(const Shape& shape, const Pose& pose) {
    if (shape.facets) {
        const Bounds box = rotated_bounds(shape, pose.rotation);
        return {pose.position + box.min, pose.position + box.max};
    }
    const Vec3 half = half_extent(shape, pose.rotation);
    return {pose.position - half, pose.position + half};
}

double support_distance(const Shape& shape, Vec3 direction) {
    if (shape.mesh) {
        double reach = std::numeric_limits<double>::lowest();
        for (const Vec3 vertex : shape.mesh->vertices) reach = std::max(reach, dot(vertex, direction));
        return reach;
    }
    if (shape.type == ShapeType::box) return dot(absolute(direction), shape.size) / 2;
    const double upright = std::abs(direction.y);
    if (shape.type == ShapeType::cylinder) {
        return upright * shape.height / 2 + std::hypot(direction.x, direction.z) * shape.radius;
    }
    const double half = shape.type == ShapeType::capsule ? std::max(shape.height / 2 - shape.radius, 0.0) : 0;
    return upright * half + shape.radius;
}

}  // namespace helipad
