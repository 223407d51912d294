#include "core/math/pose.hpp"

namespace helipad {

Quat normalized(Quat q) {
    // Scaled first, so that the squares neither overflow nor vanish.
    const double largest = std::max({std::abs(q.x), std::abs(q.y), std::abs(q.z), std::abs(q.w)});
    q = {q.x / largest, q.y / largest, q.z / largest, q.w / largest};
    const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

Quat rotation_from_vector(Vec3 turn) {
    const double angle = length(turn);
    if (angle == 0) return {};
    const Vec3 axis = turn * (std::sin(angle / 2) / angle);
    return {axis.x, axis.y, axis.z, std::cos(angle / 2)};
}

Vec3 rotation_vector(Quat q) {
    const Vec3 axis = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1 : 1);
    return normalized(axis) * (2 * std::atan2(length(axis), std::abs(q.w)));
}

Quat yaw_rotation(double yaw, double pitch) {
    if (pitch == 0) return {0, std::sin(yaw / 2), 0, std::cos(yaw / 2)};
    return Quat{0, std::sin(yaw / 2), 0, std::cos(yaw / 2)} * Quat{std::sin(pitch / 2), 0, 0, std::cos(pitch / 2)};
}

double yaw_of(Quat q) {
    constexpr double vertical = 1e-3;
    const Vec3 forward = q * forward_axis;
    // Looking straight up or down, the right hand still lies level.
    const Vec3 heading = std::hypot(forward.x, forward.z) > vertical ? forward : cross(up_axis, q * right_axis);
    return std::atan2(-heading.x, -heading.z);
}

Quat slerp(Quat from, Quat to, double fraction) {
    return rotation_from_vector(rotation_vector(to * inverse(from)) * fraction) * from;
}

double angle_between(Quat a, Quat b) {
    return length(rotation_vector(a * inverse(b)));
}

}  // namespace helipad
