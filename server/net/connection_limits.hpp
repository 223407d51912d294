#pragma once

#include <chrono>
#include <cstddef>

#include "core/base/time.hpp"

namespace helipad::net {

// docs/reference/rooms.md explains these.
struct ConnectionLimits {
    // The capacity of each WaitingList. With 0, the server chooses it from the worlds and max_rooms.
    std::size_t max_waiting = 0;
    Duration timeout = std::chrono::seconds(10);
};

}  // namespace helipad::net
