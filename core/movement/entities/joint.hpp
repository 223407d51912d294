#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/movement/entities/entity.hpp"

namespace helipad::sim {

enum class JointType : std::uint8_t { rope, hinge, slider, ball, fixed };

// As the world file spells them.
inline constexpr std::array<std::string_view, 5> joint_type_names{"rope", "hinge", "slider", "ball", "fixed"};

struct Winch {
    double length = 0;    // that the rope is to have
    double paid_out = 0;  // that it has now
    double speed = 5;
};

// In radians for a hinge, and in metres for a slider.
struct JointLimits {
    double min = 0, max = 0;
};
struct JointMotor {
    double speed = 0;
    std::optional<double> target;  // it stops there
    std::optional<double> force;   // at most; a hinge's is a torque
};

struct Joint {
    JointType type = JointType::rope;
    EntityId a = EntityId::none, b = EntityId::none;  // never parts; without `a`, it holds on to the world
    // Relative to each end: its anchor, with x along the joint's axis. They coincide where the joint is at 0.
    Pose frame_a, frame_b;
    EntityId part_a = EntityId::none, part_b = EntityId::none;  // of each end, if the anchor moves with one
    Winch winch;
    std::optional<JointLimits> limits;
    std::optional<JointMotor> motor;
    bool defined = false;  // by the world file
    std::uint32_t id = 0;  // the store gives it, and never reuses it
};

// A rope on a predicted vehicle. What is at its other end moves as a point.
struct Tether {
    EntityId load = EntityId::none;   // that, if it is a dynamic body
    EntityId other = EntityId::none;  // that, whatever it is; only the server knows
    Vec3 anchor;                      // relative to the vehicle
    Vec3 position, velocity;          // of the other end
    double mass_ratio = 0;            // the vehicle's mass over the load's
    double gravity = 0, damping = 0;
    bool supported = false;  // the load lies on something
    Winch winch;
};

}  // namespace helipad::sim
