#pragma once

#include <map>
#include <string>

#include "client_sample/terminal/controls/keys.hpp"
#include "core/base/time.hpp"

namespace helipad::terminal {

// Longer than the gap between a keyboard's repeats.
inline constexpr std::chrono::milliseconds button_tap_time{150};

// Turns key presses into the presses and releases of a controller's buttons.
class ButtonControls {
public:
    void press(const std::string& button, KeyAction action, Time now);
    void release_all() { down_until_.clear(); }
    [[nodiscard]] bool is_down(const std::string& button, Time now) const;

private:
    std::map<std::string, Time> down_until_;
};

}  // namespace helipad::terminal
