#include "server/geometry/shape.hpp"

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

Shape shape_around(ShapeType type, Mesh mesh) {
    Vec3 reach;
    for (const Vec3 vertex : mesh.vertices) {
        const Vec3 far = absolute(vertex);
        reach = {std::max(reach.x, far.x), std::max(reach.y, far.y), std::max(reach.z, far.z)};
    }
    return {.type = type, .size = reach * 2, .mesh = std::make_shared<const Mesh>(std::move(mesh))};
}

}  // namespace

Shape mesh_shape(Mesh mesh) {
    return shape_around(ShapeType::mesh, std::move(mesh));
}

Shape convex_shape(Mesh hull) {
    return shape_around(ShapeType::convex, std::move(hull));
}

Bounds bounds_of(const Shape& shape, const Pose& pose) {
    const Vec3 half = half_extent(shape, pose.rotation);
    return {pose.position - half, pose.position + half};
}

}  // namespace helipad
