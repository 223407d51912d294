#include "server/room/game/buttons.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"

namespace helipad::room {

std::variant<sim::ButtonBits, Refusal> held_buttons(const v1::Buttons& message, std::span<const std::string> buttons) {
    const auto refuse = [&](std::string_view button) {
        return invalid_argument(
            fmt::format("there is no button {}; this world has {}", button, fmt::join(buttons, ", ")));
    };
    sim::ButtonBits held = message.bits();
    if (std::cmp_greater(std::bit_width(held), buttons.size()))
        return refuse(fmt::format("for bit {}", std::bit_width(held) - 1));
    for (const std::string& name : message.held()) {
        const std::optional<sim::ButtonBits> bit = sim::find_button(buttons, name);
        if (!bit) return refuse(fmt::format("\"{}\"", printable(utf8_prefix(name, 64))));
        held |= *bit;
    }
    return held;
}

}  // namespace helipad::room
