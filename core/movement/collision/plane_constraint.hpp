#pragma once

#include <numbers>
#include <optional>

#include "core/math/plane.hpp"

// Constraints for entities that keep to a plane. Without a plane, these return their argument.
namespace helipad::sim {

// The part of a move that lies along the plane.
inline Vec3 along_plane(const std::optional<Plane>& plane, Vec3 move) {
    if (!plane) return move;
    const Vec3 normal = plane->normal();
    return move - normal * dot(move, normal);
}

// The part of a spin that is about its normal.
inline Vec3 about_normal(const std::optional<Plane>& plane, Vec3 spin) {
    if (!plane) return spin;
    const Vec3 normal = plane->normal();
    return normal * dot(spin, normal);
}

// The nearest point of a wall. What is over a floor keeps its height.
inline Vec3 snap_to_wall(const std::optional<Plane>& plane, Vec3 point) {
    if (!plane || plane->kind == PlaneKind::floor) return point;
    const Vec3 normal = plane->normal();
    return point - normal * dot(point - plane->origin, normal);
}

// The yaw that faces along a wall's x, or against it.
inline double yaw_along_wall(const Plane& wall, bool rightwards) {
    return std::remainder(wall.yaw + std::numbers::pi * (rightwards ? -0.5 : 0.5), 2 * std::numbers::pi);
}

}  // namespace helipad::sim
