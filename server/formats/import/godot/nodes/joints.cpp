#include "server/formats/import/godot/nodes/joints.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include <fmt/format.h>

#include "server/formats/import/godot/nodes/body_properties.hpp"

namespace helipad::formats::godot {
namespace {

using sim::JointSpec;
using sim::JointType;

class JointReader {
public:
    JointReader(ImportContext& context, const GodotNode& joint, const Affine& frame)
        : context_(context), joint_(joint), frame_(frame) {}

    // Nothing for a joint that Helipad has nothing like.
    std::optional<JointSpec> read() {
        if (joint_.type == "PinJoint2D") return pin_2d();
        if (joint_.type == "HingeJoint3D") return hinge();
        if (joint_.type == "Generic6DOFJoint3D") return generic();
        if (joint_.type == "SliderJoint3D")
            return slider(frame_.x, joint_["linear_limit/lower_distance"].number(-1),
                          joint_["linear_limit/upper_distance"].number(1));
        if (joint_.type == "GrooveJoint2D") {
            context_.warn(joint_, "its body slides along the groove, but does not turn");
            const double offset = joint_["initial_offset"].number(25);
            return slider(frame_.y, -offset, joint_["length"].number(50) - offset);
        }
        if (joint_.type == "ConeTwistJoint3D")
            context_.warn(joint_, "it is a ball joint, without its swing_span and twist_span");
        if (joint_.type == "PinJoint3D" || joint_.type == "ConeTwistJoint3D") return JointSpec{JointType::ball};
        return std::nullopt;
    }

private:
    // Godot's lower limit above the upper means none.
    std::optional<sim::JointLimits> limits(double lower, double upper, double most) {
        if (lower > upper) return std::nullopt;
        if (lower > 0 || upper < 0) context_.warn(joint_, "its limits are widened to where it starts");
        return sim::JointLimits{std::clamp(lower, -most, 0.0), std::clamp(upper, 0.0, most)};
    }

    static sim::JointMotor motor(double speed) {
        return {std::clamp(speed, -sim::max_joint_speed, sim::max_joint_speed)};
    }

    JointSpec slider(Vec3 axis, double lower, double upper) {
        const double scale = space_of(joint_) == NodeSpace::two_d ? length(axis) : length(context_.to_world(joint_).x);
        return {.type = JointType::slider,
                .axis = axis,
                .limits = limits(lower * scale, upper * scale, sim::max_rope_length)};
    }

    JointSpec pin_2d() {
        JointSpec spec{.type = JointType::hinge, .axis = -context_.plane.normal()};
        if (joint_["angular_limit_enabled"].boolean(false))
            spec.limits = limits(joint_["angular_limit_lower"].number(0), joint_["angular_limit_upper"].number(0),
                                 sim::max_hinge_angle);
        if (joint_["motor_enabled"].boolean(false)) spec.motor = motor(joint_["motor_target_velocity"].number(0));
        return spec;
    }

    JointSpec hinge() {
        constexpr double quarter = std::numbers::pi / 2;
        JointSpec spec{.type = JointType::hinge, .axis = -frame_.z};
        if (joint_["angular_limit/enable"].boolean(false))
            spec.limits = limits(joint_["angular_limit/lower"].number(-quarter),
                                 joint_["angular_limit/upper"].number(quarter), sim::max_hinge_angle);
        if (joint_["motor/enable"].boolean(false)) {
            const double rate = context_.project.setting("physics", "common/physics_ticks_per_second").number(60);
            spec.motor = motor(joint_["motor/target_velocity"].number(1));
            spec.motor->force = std::clamp(joint_["motor/max_impulse"].number(1) * rate, 0.0, 1e12);
        }
        return spec;
    }

    // The joint that it would be if this were its only way to move. Nothing if that way is locked.
    std::optional<JointSpec> freedom(char name, Vec3 axis, bool slides) {
        const auto setting = [&](std::string_view group, std::string_view key) {
            return joint_[fmt::format("{}_{}_{}/{}", slides ? "linear" : "angular", group, name, key)];
        };
        if (setting("motor", "enabled").boolean(false) || setting("spring", "enabled").boolean(false))
            context_.warn(joint_, "its motors and springs are left out");
        const bool is_limited = setting("limit", "enabled").boolean(true);
        const double lower = is_limited ? setting("limit", slides ? "lower_distance" : "lower_angle").number(0) : 1;
        const double upper = is_limited ? setting("limit", slides ? "upper_distance" : "upper_angle").number(0) : 0;
        if (lower == upper) return std::nullopt;
        if (slides) return slider(axis, lower, upper);
        return JointSpec{.type = JointType::hinge, .axis = -axis, .limits = limits(lower, upper, sim::max_hinge_angle)};
    }

    JointSpec generic() {
        std::vector<JointSpec> freedoms;
        for (const auto& [name, axis] : {std::pair('x', frame_.x), std::pair('y', frame_.y), std::pair('z', frame_.z)})
            for (const bool slides : {true, false})
                if (const auto spec = freedom(name, axis, slides)) freedoms.push_back(*spec);
        if (freedoms.size() < 2) return freedoms.empty() ? JointSpec{JointType::fixed} : freedoms.front();
        const auto turns_freely = [](const JointSpec& spec) { return spec.type == JointType::hinge && !spec.limits; };
        if (freedoms.size() != 3 || !std::ranges::all_of(freedoms, turns_freely))
            context_.warn(joint_,
                          "it is a ball joint without limits, since no joint of Helipad's moves in just its ways");
        return {JointType::ball};
    }

    ImportContext& context_;
    const GodotNode& joint_;
    Affine frame_;
};

void report_tuning(ImportContext& context, const GodotNode& joint) {
    if (!joint[space_of(joint) == NodeSpace::two_d ? "disable_collision" : "exclude_nodes_from_collision"].boolean(
            true))
        context.warn(joint, "its two bodies do not collide with each other");
    for (const auto& [key, value] : joint.with_prefix("")) {
        const std::string_view last = key.substr(key.rfind('/') + 1);
        if (!key.starts_with("metadata/") && is_one_of(last, {"bias", "softness", "damping", "relaxation",
                                                              "restitution", "impulse_clamp", "erp", "force_limit"}))
            context.note(joint, fmt::format("its {} is left out, so it is rigid", key));
    }
    if (joint.type == "SliderJoint3D" &&
        !(is_zero(joint["angular_limit/upper_angle"]) && is_zero(joint["angular_limit/lower_angle"])))
        context.warn(joint, "it slides, but does not turn");
}

}  // namespace

void add_joint(ImportContext& context, SceneAnimator& animator, const GodotNode& joint) {
    std::array<std::optional<std::size_t>, 2> ends;
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const std::string_view path = joint[i == 0 ? "node_a" : "node_b"].text();
        const GodotNode* const body = path.empty() ? nullptr : context.tree.find(joint, path);
        if (const auto entity = context.entity_indices.find(body); entity != context.entity_indices.end())
            ends.at(i) = entity->second;
        // A body that stays where it is holds like the world, even without a shape.
        else if (!path.empty() && (body == nullptr || is_dynamic_body(*body) || animator.is_moved(*body) ||
                                   role_of(*body) == NodeRole::character))
            return context.warn(joint, fmt::format("its body {} is left out", path));
    }
    if (!ends[0] && !ends[1]) return context.note(joint, "it holds no body");
    const Affine frame = context.to_world(joint) * animator.initial_transform(joint);
    if (frame.is_degenerate()) return context.warn(joint, "it is scaled to nothing");
    std::optional<JointSpec> spec = JointReader(context, joint, frame).read();
    if (!spec)
        return context.warn(joint,
                            fmt::format("Helipad has no {}; join the bodies with a rope in a world file", joint.type));
    report_tuning(context, joint);
    spec->anchor_b = frame.origin;
    // Godot takes a single body as the first, and Helipad as the second.
    if (!ends[1] || !joint["node_a"]) spec->axis = -spec->axis;
    if (!ends[1]) std::swap(ends[0], ends[1]);
    context.level.joints.push_back({source_of(joint), joint.name, ends[0], *ends[1], *spec});
}

}  // namespace helipad::formats::godot
