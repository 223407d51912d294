#pragma once

#include "core/math/vector.hpp"

namespace helipad {

// A rotation, as a unit quaternion.
struct Quat {
    double x = 0, y = 0, z = 0, w = 1;
    friend bool operator==(const Quat&, const Quat&) = default;
};

// The rotation `b` followed by `a`.
constexpr Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

constexpr Vec3 operator*(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

constexpr Quat inverse(Quat q) {
    return {-q.x, -q.y, -q.z, q.w};
}

// `q` must be finite and not zero; it may be as large or small as a double allows.
Quat normalized(Quat q);
// A turn about the vector, by its length in radians.
Quat rotation_from_vector(Vec3 turn);
// The inverse of rotation_from_vector, the short way round.
Vec3 rotation_vector(Quat q);
// A positive yaw turns left and a positive pitch looks up.
Quat yaw_rotation(double yaw, double pitch = 0);
// The heading of a camera or body. Defined also when it looks straight up or down.
double yaw_of(Quat q);
// Along the short way round.
Quat slerp(Quat from, Quat to, double fraction);
// From 0 to pi.
double angle_between(Quat a, Quat b);

struct Pose {
    Vec3 position;
    Quat rotation;
    friend bool operator==(const Pose&, const Pose&) = default;
};

constexpr Vec3 operator*(const Pose& frame, Vec3 local) {
    return frame.position + frame.rotation * local;
}
constexpr Pose operator*(const Pose& frame, const Pose& local) {
    return {frame * local.position, frame.rotation * local.rotation};
}
constexpr Pose inverse(const Pose& pose) {
    return {inverse(pose.rotation) * -pose.position, inverse(pose.rotation)};
}

}  // namespace helipad
