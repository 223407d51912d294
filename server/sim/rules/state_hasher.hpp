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
    void add(const Motion& m) { (*this)(m.since, m.start, m.velocity, m.spin, m.follow.has_value()); }
    void add(const CharacterState& w) {
        (*this)(w.steer, w.camera, w.jumping, w.yaw, w.momentum, w.grace, w.ladder_wait, w.vehicle, w.trapped);
    }
    void add(const DynamicState& l) {
        (*this)(l.own_spin, l.lift, l.pending_velocity, l.pending_spin, l.grace, l.awake, l.resting, l.overlap_state,
                l.passing_through);
    }
    void add(const SimEntity& n) {
        (*this)(n.id, n.pose, n.velocity, n.spin, n.own_velocity, n.motion, n.revision, n.carrier, n.seat, n.stance,
                n.teleports, n.teleported_at, n.rotation_before_turn, n.occupants, n.script_driven, n.weightless);
        if (n.character_state) {
            (*this)(*n.character_state, n.using_item, n.holding, n.effects.walk_rate, n.effects.jump_rate,
                    n.effects.gravity);
        }
        if (n.dynamic) add(*n.dynamic);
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
