#pragma once

#include <span>
#include <string>
#include <variant>

#include "core/movement/entities/input.hpp"
#include "server/room/game/refusal.hpp"

namespace helipad::room {

// Refuses a button that is not among the world's.
std::variant<sim::ButtonBits, Refusal> held_buttons(const v1::Buttons& message, std::span<const std::string> buttons);

}  // namespace helipad::room
