#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/movement/entities/entity.hpp"

// What a player asks of a character, and the answers.
namespace helipad::sim {

struct Steer {
    Vec2 direction;              // +x right, +y forward; at most 1 long
    std::optional<double> yaw;   // stands in for the camera's on foot
    double additional_axis = 0;  // from -1 to 1; only scripts and controllers use it
};

// Bit N is the world's button N. A world has the buttons of all its controllers, and the first is "jump".
using ButtonBits = std::uint64_t;
inline constexpr std::size_t max_world_buttons = 64;
inline constexpr ButtonBits jump_bit = 1;

// Nothing if the world has no such button.
inline std::optional<ButtonBits> find_button(std::span<const std::string> buttons, std::string_view name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(buttons, name) - buttons.begin());
    return index < std::min(buttons.size(), max_world_buttons) ? std::optional(ButtonBits{1} << index) : std::nullopt;
}

struct ButtonState {
    ButtonBits held = 0;
    ButtonBits pressed = 0, released = 0;  // since the last step
    double view_delay = 0;    // ticks by which the player drew other bodies in the past, when the buttons last changed
    std::optional<Quat> aim;  // the camera at the newest press, which a later one in the same tick must not replace
    friend bool operator==(const ButtonState&, const ButtonState&) = default;
};

enum class RideResult : std::uint8_t { boarded, already_seated, not_a_vehicle, out_of_reach, no_free_seat };
struct SeatChoice {
    RideResult result = RideResult::out_of_reach;  // that boarding would have
    EntityId vehicle = EntityId::none;
    std::uint32_t seat = 0;
};
enum class GrabResult : std::uint8_t { grabbed, hands_full, not_grabbable, out_of_reach, taken };

}  // namespace helipad::sim
