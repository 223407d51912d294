#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/movement/entities/joint.hpp"

// How a world file or a script asks for a joint.
namespace helipad::sim {

inline constexpr std::size_t max_joints = 4096;
inline constexpr double max_rope_length = 10'000;
inline constexpr double max_hinge_angle = 3.1416;
inline constexpr double max_joint_speed = 40;  // of a winch or a motor, in metres or radians a second

struct JointSpec {
    JointType type = JointType::rope;
    std::optional<Vec3> anchor_a, anchor_b;  // each relative to its end
    Vec3 axis = up_axis;                     // in the axes of `a`
    std::optional<double> length;
    double winch_speed = Winch{}.speed;
    std::optional<JointLimits> limits;
    std::optional<JointMotor> motor;
};

// An entity at the moment when it is joined, or by default the world.
struct JointEnd {
    Pose pose;
    Pose body_pose;  // of the entity, or of the whole if it is a part
    std::optional<EntityKind> body_kind;
};

struct JointDef {
    std::string name;
    std::string a, b;            // never parts; `a` is empty for the world
    Joint joint;                 // without the ids of its ends
    std::string part_a, part_b;  // the parts of those that the file names, or empty
};

// These two give the reason why there can be no such joint, or nothing.
std::optional<std::string> find_ends_error(std::optional<EntityKind> a, EntityKind b);
std::optional<std::string> find_limits_error(JointType type, const JointLimits& limits);

// Without the ids of its ends.
Joint make_joint(const JointSpec& spec, const JointEnd& a, const JointEnd& b);

}  // namespace helipad::sim
