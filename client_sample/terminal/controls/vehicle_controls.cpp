#include "client_sample/terminal/controls/vehicle_controls.hpp"

#include <algorithm>
#include <numbers>

namespace helipad::terminal {
namespace {

constexpr std::chrono::milliseconds nudge_time{250};
constexpr double turn_step = std::numbers::pi / 12;
constexpr double tilt_step = std::numbers::pi / 36;
constexpr double max_camera_tilt = std::numbers::pi / 3;

}  // namespace

void VehicleControls::KeyAxis::push(double towards, Time now, Time end) {
    if (towards == 0) return;
    *this = at(now) * towards < 0 ? KeyAxis{} : KeyAxis{towards, end};
}

void VehicleControls::press(KeyPress key, Time now) {
    const Time end = key.action == KeyAction::keep_going ? Time::max() : now + nudge_time;
    if (key.action == KeyAction::step || key.action == KeyAction::keep_going) {
        right_.push(key.direction.x, now, end);
        forward_.push(-key.direction.z, now, end);
    } else if (key.action == KeyAction::rise || key.action == KeyAction::sink) {
        additional_axis_.push(key.action == KeyAction::rise ? 1 : -1, now, end);
    } else if (key.action == KeyAction::look) {
        yaw_ -= key.direction.x * turn_step;
        pitch_ = std::clamp(pitch_ + key.direction.y * tilt_step, -max_camera_tilt, max_camera_tilt);
    } else if (key.action == KeyAction::stop || key.action == KeyAction::jump) {
        *this = VehicleControls(yaw_);
    }
}

VehicleControls::Input VehicleControls::input_at(Time now) const {
    return {{right_.at(now), forward_.at(now)},
            additional_axis_.at(now),
            yaw_rotation(yaw_) * rotation_from_vector({pitch_, 0, 0})};
}

}  // namespace helipad::terminal
