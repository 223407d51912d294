#pragma once

#include <chrono>

namespace helipad {

// Logic takes the time as an argument; only the outermost loops read the clock.
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

constexpr double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}
constexpr Duration from_seconds(double seconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace helipad
