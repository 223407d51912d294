#include "server/sim/rules/joint_spec.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace helipad::sim {
namespace {

// One that turns x onto the axis.
Quat rotation_towards(Vec3 axis) {
    constexpr double opposite = -1 + 1e-9;
    if (axis.x < opposite) return yaw_rotation(std::numbers::pi);
    const Vec3 turn = cross(right_axis, axis);
    return normalized(Quat{turn.x, turn.y, turn.z, 1 + axis.x});
}

}  // namespace

std::optional<std::string> find_ends_error(std::optional<EntityKind> a, EntityKind b) {
    for (const EntityKind kind : {a.value_or(EntityKind::solid), b}) {
        if (is_sensor(kind) || kind == EntityKind::character)
            return "a " + std::string(name_of(kind)) + " has no rigid body for a joint to hold";
    }
    if (!is_dynamic(b) && !(a && is_dynamic(*a))) return "one end of a joint must be a crate or a helicopter";
    return std::nullopt;
}

std::optional<std::string> find_limits_error(JointType type, const JointLimits& limits) {
    if (type != JointType::hinge && type != JointType::slider) return "only a hinge or a slider has limits";
    if (!(limits.min <= 0 && limits.max >= 0))
        return "the limits must be [least, greatest] around 0, where the joint starts";
    if (type == JointType::hinge && std::max(-limits.min, limits.max) > max_hinge_angle)
        return "a hinge's limits may be at most half a turn to each side";
    if (std::max(-limits.min, limits.max) > max_rope_length)
        return "a slider's limits may be at most 10000 m to each side";
    return std::nullopt;
}

Joint make_joint(const JointSpec& spec, const JointEnd& a, const JointEnd& b) {
    Vec3 on_a = a.pose * spec.anchor_a.value_or(Vec3{});
    Vec3 on_b = b.pose * spec.anchor_b.value_or(Vec3{});
    // Any joint but a rope holds at one point, so one anchor gives the other. The world has no centre.
    if (!spec.anchor_a && (!a.body_kind || (spec.type != JointType::rope && spec.anchor_b))) {
        on_a = on_b;
    } else if (!spec.anchor_b && spec.type != JointType::rope) {
        on_b = on_a;
    }
    const Quat rotation = a.pose.rotation * rotation_towards(normalized(spec.axis));
    const double apart = std::min(distance(on_a, on_b), max_rope_length);
    const double length = spec.length.value_or(apart);
    return {.type = spec.type,
            .frame_a = inverse(a.body_pose) * Pose{on_a, rotation},
            .frame_b = inverse(b.body_pose) * Pose{on_b, rotation},
            .winch = {length, std::max(length, apart), spec.winch_speed},
            .limits = spec.limits,
            .motor = spec.motor};
}

}  // namespace helipad::sim
