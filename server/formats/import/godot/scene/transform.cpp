#include "server/formats/import/godot/scene/transform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {
namespace {

Vec3 saved_angles(const GodotNode& node, bool is_2d) {
    const auto read = [&](PropertyValue field) { return is_2d ? Vec3{0, 0, field.number(0)} : field.vec3(); };
    return node["rotation"] ? read(node["rotation"]) : read(node["rotation_degrees"]) * (std::numbers::pi / 180);
}

}  // namespace

bool Affine::is_degenerate() const {
    const double volume = std::abs(determinant());
    return !(volume > 1e-18 && volume < 1e18 && length(origin) < 1e18);
}

bool Affine::is_skewed() const {
    const auto slants = [](Vec3 a, Vec3 b) { return std::abs(dot(normalized(a), normalized(b))) > 1e-4; };
    return slants(x, y) || slants(y, z) || slants(z, x);
}

Quat Affine::rotation() const {
    if (is_degenerate()) return {};
    const Vec3 c = normalized(z);
    const Vec3 a = normalized(cross(y, c));
    const Vec3 b = cross(c, a);
    // Each is the quaternion times one of its own components; the largest is the most exact.
    const Quat by_w{b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z};
    const Quat by_x{1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x, by_w.x};
    const Quat by_y{by_x.y, 1 - a.x + b.y - c.z, b.z + c.y, by_w.y};
    const Quat by_z{by_x.z, by_y.z, 1 - a.x - b.y + c.z, by_w.z};
    if (by_w.w >= 1) return normalized(by_w);
    if (by_x.x >= 1) return normalized(by_x);
    return normalized(by_y.y >= by_z.z ? by_y : by_z);
}

Vec3 operator*(const Affine& frame, Vec3 point) {
    return frame.origin + frame.transform_vector(point);
}

Vec2 operator*(const Affine& frame, Vec2 point) {
    const Vec3 result = frame * Vec3{point.x, point.y, 0};
    return {result.x, result.y};
}

Affine operator*(const Affine& frame, const Affine& local) {
    return {frame.transform_vector(local.x), frame.transform_vector(local.y), frame.transform_vector(local.z),
            frame * local.origin};
}

Affine inverse_affine(const Affine& transform) {
    const double volume = transform.determinant();
    const Vec3 a = cross(transform.y, transform.z) / volume;
    const Vec3 b = cross(transform.z, transform.x) / volume;
    const Vec3 c = cross(transform.x, transform.y) / volume;
    Affine result{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
    result.origin = -result.transform_vector(transform.origin);
    return result;
}

Affine affine_of(const Pose& pose, Vec3 scale) {
    const Quat q = pose.rotation;
    return {q * Vec3{scale.x, 0, 0}, q * Vec3{0, scale.y, 0}, q * Vec3{0, 0, scale.z}, pose.position};
}

Affine affine_of(const Plane& plane) {
    Plane centred = plane;
    centred.origin = {};
    return {centred.to_world({1, 0}), centred.to_world({0, 1}), plane.normal(), plane.origin};
}

Affine affine_of(PropertyValue transform) {
    if (!transform) return {};
    if (transform.is_call("Transform2D")) {
        const auto n = transform.exact_numbers(6);
        return {.x = {n[0], n[1], 0}, .y = {n[2], n[3], 0}, .origin = {n[4], n[5], 0}};
    }
    const auto n = transform.exact_numbers(12);  // row by row, unlike the 2D one
    return {{n[0], n[3], n[6]}, {n[1], n[4], n[7]}, {n[2], n[5], n[8]}, {n[9], n[10], n[11]}};
}

Affine local_transform(const GodotNode& node) {
    const NodeSpace space = space_of(node);
    if (space != NodeSpace::two_d && space != NodeSpace::three_d) return {};
    Affine result = affine_of(node["transform"]);
    if (space == NodeSpace::three_d) {
        if (!node["transform"])
            result = affine_of({{}, rotation_of_angles(saved_angles(node, false))}, node["scale"].vec3({1, 1, 1}));
        result.origin = node["position"].vec3(result.origin);
        return result;
    }
    if (!node["transform"]) {
        const double angle = saved_angles(node, true).z;
        const double slant = angle + node["skew"].number(0);
        const Vec2 scale = node["scale"].vec2({1, 1});
        result.x = Vec3{std::cos(angle), std::sin(angle), 0} * scale.x;
        result.y = Vec3{-std::sin(slant), std::cos(slant), 0} * scale.y;
    }
    const Vec2 position = node["position"].vec2({result.origin.x, result.origin.y}) + node.cell_centre;
    result.origin = {position.x, position.y, 0};
    return result;
}

Vec3 angles_of(const Affine& transform) {
    const Affine m = affine_of({{}, transform.rotation()});
    const double pitch = std::asin(std::clamp(-m.z.y, -1.0, 1.0));
    if (std::abs(m.z.y) > 1 - 1e-9) return {pitch, std::atan2(-m.x.z, m.x.x), 0};
    return {pitch, std::atan2(m.z.x, m.z.z), std::atan2(m.x.y, m.y.y)};
}

Quat rotation_of_angles(Vec3 angles) {
    return yaw_rotation(angles.y, angles.x) * rotation_from_vector({0, 0, angles.z});
}

Affine with_rotation(const Affine& transform, Quat rotation) {
    Affine result = affine_of({{}, rotation * inverse(transform.rotation())}) * transform;
    result.origin = transform.origin;
    return result;
}

}  // namespace helipad::formats::godot
