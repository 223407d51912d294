#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace helipad::protocol {

inline constexpr double position_scale = 256;   // steps per metre
inline constexpr double velocity_scale = 32;    // steps per m/s
inline constexpr double rotation_scale = 1024;  // steps per unit of a quaternion's component

inline constexpr std::int32_t max_position = 1 << 30;
inline constexpr std::int32_t max_velocity = 1 << 20;
inline constexpr std::int32_t max_rotation = 725;  // only the largest component can exceed sqrt(1/2)

// By their number on the wire; 0 is for anything but a character.
inline constexpr std::array<std::string_view, 5> stance_names{"", "grounded", "airborne", "climbing", "seated"};

using FixedPoint3 = std::array<std::int32_t, 3>;

// The fields that rarely change. They are all sent when one of them does.
struct EntityStatus {
    std::uint32_t carrier = 0;
    std::uint32_t seat = 0;  // counting from 1
    std::uint8_t stance = 0;
    std::uint8_t teleports = 0;          // wraps
    std::uint8_t omitted_component = 3;  // the rotation's largest component, which is positive and is not sent
    friend bool operator==(const EntityStatus&, const EntityStatus&) = default;
};

// A streamed entity's state in fixed point. If it has a carrier, the values are relative to the carrier.
struct EntityState {
    EntityStatus status;
    FixedPoint3 velocity{};
    FixedPoint3 position{};
    FixedPoint3 rotation{};
    friend bool operator==(const EntityState&, const EntityState&) = default;

    void set_position(const std::array<double, 3>& metres);
    void set_velocity(const std::array<double, 3>& metres_per_second);
    void set_rotation(const std::array<double, 4>& quaternion);

    [[nodiscard]] std::array<double, 3> get_position() const;
    [[nodiscard]] std::array<double, 3> get_velocity() const;
    [[nodiscard]] std::array<double, 4> get_rotation() const;
};

}  // namespace helipad::protocol
