#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/movement/entities/sim_entity.hpp"

namespace helipad::sim {

// Hashes simulation state bit for bit, to compare runs. It is not a cryptographic hash.
class StateHasher {
public:
    template <typename... Values>
    void operator()(const Values&... values) {
        (add(values), ...);
    }

    [[nodiscard]] std::uint64_t value() const { return value_; }

private:
    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void add(Number number) {
        constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
        value_ = (value_ ^ static_cast<std::uint64_t>(number)) * odd + 1;
        value_ ^= value_ >> 32U;
    }
    void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
    void add(float number) { add(double{number}); }
    void add(const std::string& bytes) {
        add(bytes.size());
        for (const char byte : bytes) add(static_cast<unsigned char>(byte));
    }
    void add(Vec2 v) { (*this)(v.x, v.y); }
    void add(Vec3 v) { (*this)(v.x, v.y, v.z); }
    void add(Quat q) { (*this)(q.x, q.y, q.z, q.w); }
    void add(Cell cell) { (*this)(cell.x, cell.y); }
    void add(const Pose& pose) { (*this)(pose.position, pose.rotation); }
    void add(const Steer& steer) { (*this)(steer.direction, steer.yaw, steer.additional_axis); }
    void add(const Motion& motion) {
        (*this)(motion.since, motion.start, motion.velocity, motion.spin, motion.follow.has_value());
    }
    void add(const CharacterState& state) {
        (*this)(state.steer, state.camera, state.jumping, state.yaw, state.momentum, state.grace, state.ladder_wait,
                state.vehicle, state.trapped);
        const ButtonState& buttons = state.buttons;
        if (buttons != ButtonState{}) (*this)(buttons.held, buttons.pressed, buttons.released, buttons.view_delay);
    }
    void add(const ControllerStatus& status) {
        for (const double value : status.state) add(value);
        (*this)(status.fallback_ticks, status.walk_velocity, status.height, status.floor, status.wall);
    }
    void add(const DynamicState& state) {
        (*this)(state.own_spin, state.lift, state.pending_velocity, state.pending_spin, state.grace, state.awake,
                state.resting, state.overlap_state, state.passing_through);
    }
    void add(const JointMotor& motor) { (*this)(motor.speed, motor.target, motor.force); }
    void add(const Joint& joint) {
        (*this)(joint.type, joint.a, joint.b, joint.frame_a, joint.frame_b, joint.winch.length, joint.winch.paid_out,
                joint.winch.speed, joint.motor);
    }
    void add(const SimEntity& entity) {
        (*this)(entity.id, entity.pose, entity.velocity, entity.spin, entity.own_velocity, entity.motion,
                entity.revision, entity.carrier, entity.seat, entity.stance, entity.teleports, entity.teleported_at,
                entity.rotation_before_turn, entity.occupants, entity.script_driven, entity.weightless);
        if (entity.character_state) {
            (*this)(*entity.character_state, entity.using_item, entity.holding, entity.effects.walk_rate,
                    entity.effects.jump_rate, entity.effects.gravity);
        }
        if (entity.dynamic) add(*entity.dynamic);
        if (entity.disabled) add(entity.disabled);
        if (entity.controller) add(*entity.controller);
    }

    template <typename First, typename Second>
    void add(const std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    template <typename Value>
    void add(const std::optional<Value>& value) {
        add(value.has_value());
        if (value) add(*value);
    }
    template <typename Value>
    void add(const std::vector<Value>& values) {
        add(values.size());
        for (const Value& value : values) add(value);
    }

    std::uint64_t value_ = 0;
};

}  // namespace helipad::sim
