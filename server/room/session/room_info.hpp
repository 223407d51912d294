#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "protocol/helipad.pb.h"
#include "server/room/session/roster.hpp"

namespace helipad::room {

// Keeps the clients that have asked for it up to date with who is in the room.
class RoomInfoSender {
public:
    void set_reload_error(std::string error) { reload_error_ = std::move(error); }
    // Call on each tick.
    void update(const Roster& roster, const sim::World& world, const RoomOptions& options);

private:
    std::string reload_error_;
    std::string sent_;  // serialized
    std::uint64_t revision_ = 0;
};

}  // namespace helipad::room
