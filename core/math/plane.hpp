#pragma once

#include <cstdint>
#include <string>

#include "core/math/pose.hpp"

namespace helipad {

enum class PlaneKind : std::uint8_t { floor, wall };

// Where 2D content, in pixels with y pointing down, lies in the 3D world.
struct Plane {
    std::string name;
    PlaneKind kind = PlaneKind::floor;
    Vec3 origin;
    double yaw = 0;
    double pixels_per_meter = 32;

    [[nodiscard]] Vec3 to_world(Vec2 pixels) const;
    // Drops the distance from the plane.
    [[nodiscard]] Vec2 to_pixels(Vec3 position) const;
    // Up from a floor; out of a wall, towards whoever sees its x run to the right.
    [[nodiscard]] Vec3 normal() const;
    // The rotation that points local +X along a heading, which turns +x towards +y.
    [[nodiscard]] Quat rotation_for(double heading) const;
    [[nodiscard]] double heading_of(Quat rotation) const;

    friend bool operator==(const Plane&, const Plane&) = default;
};

}  // namespace helipad
