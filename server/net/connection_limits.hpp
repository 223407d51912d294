#pragma once

#include <chrono>
#include <cstddef>

#include "protocol/time.hpp"

namespace helipad::net {

// docs/reference/rooms.md explains these.
struct Limits {
    // For each kind of connection that is in no room. 0 for what suits the worlds and max_rooms.
    std::size_t waiting = 0;
    Duration patience = std::chrono::seconds(10);
};

}  // namespace helipad::net
