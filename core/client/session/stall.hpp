#pragma once

#include <algorithm>
#include <chrono>

#include "core/base/time.hpp"

namespace helipad::client {

// How much of the gap between two updates the game itself was stalled. A host such as a browser delivers nothing during
// a stall, so that time does not count towards a timeout.
constexpr Duration stall_within(Duration gap) {
    constexpr Duration longest_frame = std::chrono::milliseconds(250);
    return std::max(gap - longest_frame, Duration::zero());
}

}  // namespace helipad::client
