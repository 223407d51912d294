#include "client_sample/terminal/driver.hpp"

#include <algorithm>
#include <numbers>

namespace helipad::terminal {
namespace {

constexpr std::chrono::milliseconds nudge_time{250};
constexpr double turn_step = std::numbers::pi / 12;
constexpr double tilt_step = std::numbers::pi / 36;
constexpr double steepest_tilt = std::numbers::pi / 3;

}  // namespace

void Driver::Axis::push(double towards, Time now, Time end) {
    if (towards == 0) return;
    *this = at(now) * towards < 0 ? Axis{} : Axis{towards, end};
}

void Driver::press(Key key, Time now) {
    const Time end = key.action == Action::keep_going ? Time::max() : now + nudge_time;
    if (key.action == Action::step || key.action == Action::keep_going) {
        right_.push(key.direction.x, now, end);
        forward_.push(-key.direction.z, now, end);
    } else if (key.action == Action::rise || key.action == Action::sink) {
        additional_.push(key.action == Action::rise ? 1 : -1, now, end);
    } else if (key.action == Action::look) {
        yaw_ -= key.direction.x * turn_step;
        pitch_ = std::clamp(pitch_ + key.direction.y * tilt_step, -steepest_tilt, steepest_tilt);
    } else if (key.action == Action::stop || key.action == Action::jump) {
        *this = Driver(yaw_);
    }
}

Driver::Controls Driver::controls(Time now) const {
    return {{right_.at(now), forward_.at(now)},
            additional_.at(now),
            yaw_rotation(yaw_) * rotation_from_vector({pitch_, 0, 0})};
}

}  // namespace helipad::terminal
