#include "core/math/plane.hpp"

namespace helipad {
namespace {

// Most planes are not turned, and followers come here every tick.
Vec3 rotate_yaw(Vec3 v, double yaw) {
    if (yaw == 0) return v;
    const double cosine = std::cos(yaw);
    const double sine = std::sin(yaw);
    return {v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

Vec2 along_plane(const Plane& plane, Vec3 world) {
    const Vec3 local = rotate_yaw(world, -plane.yaw);
    return {local.x, plane.kind == PlaneKind::floor ? local.z : -local.y};
}

}  // namespace

Vec3 Plane::to_world(Vec2 pixels) const {
    const Vec3 local = kind == PlaneKind::floor ? Vec3{pixels.x, 0, pixels.y} : Vec3{pixels.x, -pixels.y, 0};
    return origin + rotate_yaw(local / pixels_per_meter, yaw);
}

Vec2 Plane::to_pixels(Vec3 position) const {
    return along_plane(*this, position - origin) * pixels_per_meter;
}

Vec3 Plane::normal() const {
    return kind == PlaneKind::floor ? up_axis : rotate_yaw({0, 0, 1}, yaw);
}

Quat Plane::rotation_for(double heading) const {
    if (kind == PlaneKind::floor) return {0, std::sin((yaw - heading) / 2), 0, std::cos((yaw - heading) / 2)};
    return yaw_rotation(yaw) * Quat{0, 0, std::sin(-heading / 2), std::cos(heading / 2)};
}

double Plane::heading_of(Quat rotation) const {
    const Vec2 ahead = along_plane(*this, rotation * right_axis);
    return std::atan2(ahead.y, ahead.x);
}

}  // namespace helipad
