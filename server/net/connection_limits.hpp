#pragma once

#include <chrono>
#include <cstddef>

#include "core/base/time.hpp"

namespace helipad::net {

// docs/reference/rooms.md explains these.
struct ConnectionLimits {
    // For each kind of connection that is in no room. 0 for what suits the worlds and max_rooms.
    std::size_t max_waiting = 0;
    Duration timeout = std::chrono::seconds(10);
};

}  // namespace helipad::net
