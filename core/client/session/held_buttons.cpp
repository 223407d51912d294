#include "core/client/session/held_buttons.hpp"

#include "core/movement/entities/input.hpp"

namespace helipad::client {

void HeldButtons::set_world_buttons(std::span<const std::string> buttons) {
    world_buttons_ = buttons;
    welcomed_ = true;
    std::erase_if(held_, [&](const std::string& name) { return !has(name); });
}

bool HeldButtons::has(std::string_view name) const {
    if (welcomed_) return sim::find_button(world_buttons_, name).has_value();
    return held_.size() < sim::max_world_buttons || held_.contains(name);
}

bool HeldButtons::set(std::string_view name, bool down) {
    if (down) return held_.emplace(name).second;
    return held_.erase(std::string(name)) != 0;
}

std::uint64_t HeldButtons::bits() const {
    sim::ButtonBits bits = 0;
    for (const std::string& name : held_) bits |= sim::find_button(world_buttons_, name).value_or(0);
    return bits;
}

}  // namespace helipad::client
