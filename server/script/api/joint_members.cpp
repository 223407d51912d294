#include <numbers>

#include <fmt/format.h>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "server/script/api/members.hpp"

// What the prelude makes joints from. Each takes the joint's name first.
namespace helipad::script {
namespace {

using sim::JointType;

// Scripts give a hinge's angles in degrees.
double unit_of(JointType type) {
    return type == JointType::hinge ? std::numbers::pi / 180 : 1;
}

std::optional<double> optional_number(const NativeCall& call, JSValue object, const char* key) {
    const OwnedValue value = call.get_property(object, key);
    return is_nullish(*value) ? std::nullopt : std::optional(call.number(*value));
}

std::optional<Vec3> optional_anchor(const NativeCall& call, JSValue object, const char* key) {
    const OwnedValue value = call.get_property(object, key);
    return is_nullish(*value) ? std::nullopt
                              : std::optional(sim::clamp_length(call.vector(*value), sim::max_part_offset));
}

double rope_length(double length) {
    return std::clamp(length, 0.0, sim::max_rope_length);
}

double winch_speed(double speed) {
    return std::clamp(speed, 0.0, sim::max_joint_speed);
}

std::optional<sim::JointMotor> motor_from(const NativeCall& call, JSValue object, JointType type) {
    if (is_nullish(object)) return std::nullopt;
    if (type != JointType::hinge && type != JointType::slider)
        throw ArgumentError{"only a hinge or a slider has a motor"};
    call.check_keys(object, {"speed", "target", "force"});
    const std::optional<double> speed = optional_number(call, object, "speed");
    if (!speed) throw ArgumentError{"a motor is { speed }, and may have a target and a force"};
    sim::JointMotor motor{std::clamp(*speed * unit_of(type), -sim::max_joint_speed, sim::max_joint_speed),
                          optional_number(call, object, "target"), optional_number(call, object, "force")};
    if (motor.target) *motor.target *= unit_of(type);
    if (motor.force) motor.force = std::max(*motor.force, 0.0);
    return motor;
}

std::optional<sim::JointLimits> limits_from(const NativeCall& call, JSValue array, JointType type) {
    if (is_nullish(array)) return std::nullopt;
    const sim::JointLimits limits{call.number(*call.get_property(array, "0")) * unit_of(type),
                                  call.number(*call.get_property(array, "1")) * unit_of(type)};
    if (auto error = sim::find_limits_error(type, limits)) throw ArgumentError{std::move(*error)};
    return limits;
}

sim::JointSpec spec_from(const NativeCall& call, JSValue options) {
    call.check_keys(options,
                    {"type", "a", "b", "anchorA", "anchorB", "axis", "length", "winchSpeed", "limits", "motor"});
    const OwnedValue type_name = call.get_property(options, "type");
    const auto* const named =
        std::ranges::find(sim::joint_type_names, is_string(*type_name) ? call.text(*type_name) : "");
    if (named == sim::joint_type_names.end())
        throw ArgumentError{"its type must be rope, hinge, slider, ball or fixed"};
    sim::JointSpec spec{static_cast<JointType>(named - sim::joint_type_names.begin()),
                        optional_anchor(call, options, "anchorA"), optional_anchor(call, options, "anchorB")};
    // A hinge's axis is that of a turn, whose sense the change of handedness must keep.
    const OwnedValue axis = call.get_property(options, "axis");
    if (spec.type == JointType::hinge) spec.axis = -up_axis;
    if (!is_nullish(*axis)) spec.axis = spec.type == JointType::hinge ? call.spin(*axis) : call.vector(*axis);
    if (length(spec.axis) < 1e-9) throw ArgumentError{"its axis must have a direction"};
    if (const auto given = optional_number(call, options, "length")) spec.length = rope_length(*given);
    spec.winch_speed = winch_speed(optional_number(call, options, "winchSpeed").value_or(spec.winch_speed));
    spec.limits = limits_from(call, *call.get_property(options, "limits"), spec.type);
    spec.motor = motor_from(call, *call.get_property(options, "motor"), spec.type);
    return spec;
}

sim::EntityId joint_end(JSValue value, std::string_view key) {
    const std::optional<EntityHandle> end = ValueBridge::as_handle(value);
    if (!end) throw ArgumentError{fmt::format("its {} must be an ItemHandle, such as helipad.find gives", key)};
    return end->id;
}

JSValue create_joint(const NativeCall& call) {
    constexpr std::uint64_t steps_to_create = 1000;
    constexpr std::size_t max_name_bytes = 128;
    const std::string name = call.text(call[0]);
    if (name.empty() || name.size() > max_name_bytes)
        throw ArgumentError{fmt::format("a name is 1 to {} bytes", max_name_bytes)};
    const sim::JointSpec spec = spec_from(call, call[1]);
    const OwnedValue first = call.get_property(call[1], "a");
    const sim::EntityId a = is_undefined(*first) ? sim::EntityId::none : joint_end(*first, "a");
    const sim::EntityId b = joint_end(*call.get_property(call[1], "b"), "b");
    call.script.runtime().spend(steps_to_create);
    const std::size_t count = call.host.world.joints().size();
    if (auto error = call.host.api.create_joint(name, spec, a, b)) throw ClusterScriptError{std::move(*error)};
    if (call.host.world.joints().size() > count)
        call.host.undo.add([&api = call.host.api, name] { api.remove_joint(name); });
    return JS_UNDEFINED;
}

// Null if there is none.
JSValue joint_state(const NativeCall& call) {
    const auto found = call.host.world.joints().find(call.text(call[0]));
    if (found == call.host.world.joints().end()) return JS_NULL;
    const sim::Joint& joint = found->second;
    const double unit = unit_of(joint.type);
    Packer out;
    out.object().key("type").text(sim::joint_type_names.at(static_cast<std::size_t>(joint.type)));
    if (joint.a != sim::EntityId::none) out.key("a").handle({joint.a});
    out.key("b").handle({joint.b}).key("position").number(call.host.api.joint_position(joint) / unit);
    if (joint.type == JointType::rope)
        out.key("length").number(joint.winch.length).key("winchSpeed").number(joint.winch.speed);
    if (const auto& motor = joint.motor) {
        out.key("motor").object().key("speed").number(motor->speed / unit);
        if (motor->target) out.key("target").number(*motor->target / unit);
        if (motor->force) out.key("force").number(*motor->force);
        out.end();
    }
    return call.to_js(out.end());
}

template <double sim::Winch::* Field, double (*Clamp)(double)>
JSValue set_winch(const NativeCall& call) {
    const double value = Clamp(call.number(call[1]));
    sim::Joint* const joint = call.host.api.edit_joint(call.text(call[0]));
    if (joint != nullptr && joint->type != JointType::rope) throw ArgumentError{"only a rope has a winch"};
    if (joint != nullptr) joint->winch.*Field = value;
    return JS_UNDEFINED;
}

JSValue set_motor(const NativeCall& call) {
    const std::string name = call.text(call[0]);
    const sim::Joint* const before = call.host.api.edit_joint(name);
    if (before == nullptr) return JS_UNDEFINED;
    // A getter in the motor's object may destroy the joint.
    const std::optional<sim::JointMotor> motor = motor_from(call, call[1], before->type);
    if (sim::Joint* joint = call.host.api.edit_joint(name)) joint->motor = motor;
    return JS_UNDEFINED;
}

JSValue destroy_joint(const NativeCall& call) {
    call.host.api.remove_joint(call.text(call[0]));
    return JS_UNDEFINED;
}

}  // namespace

std::span<const NativeMember> joint_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"createJoint", create_joint},
        {"joint", joint_state},
        {"length", set_winch<&sim::Winch::length, rope_length>},
        {"winchSpeed", set_winch<&sim::Winch::speed, winch_speed>},
        {"motor", set_motor},
        {"destroyJoint", destroy_joint},
    });
    return members;
}

}  // namespace helipad::script
