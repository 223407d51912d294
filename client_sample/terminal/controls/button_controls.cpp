#include "client_sample/terminal/controls/button_controls.hpp"

namespace helipad::terminal {

void ButtonControls::press(const std::string& button, KeyAction action, Time now) {
    Time& until = down_until_[button];
    if (until == Time::max()) {
        until = now;
    } else {
        until = action == KeyAction::toggle_button ? Time::max() : now + button_tap_time;
    }
}

bool ButtonControls::is_down(const std::string& button, Time now) const {
    const auto found = down_until_.find(button);
    return found != down_until_.end() && now < found->second;
}

}  // namespace helipad::terminal
