#pragma once

#include <optional>

#include "server/net/counters.hpp"
#include "server/net/options.hpp"
#include "server/net/waiting_list.hpp"
#include "server/room/room.hpp"

namespace helipad::net {

// The way into the room, which both transports share.
struct Gate {
    room::Room& room;
    Limits limits;
    Counters counters;
    bool stopping = false;

    // Empty if the server takes no more connections.
    std::optional<room::ConnectionId> admit(room::Link& link, room::Encoding encoding, Time now) {
        if (!stopping && room.connections() < limits.connections) return room.connect(link, encoding, now);
        ++counters.refused_connections;
        return std::nullopt;
    }

    void count_eviction(WaitingList::Cause cause) {
        if (cause == WaitingList::Cause::timed_out) ++counters.timed_out;
        if (cause == WaitingList::Cause::crowded_out) ++counters.crowded_out;
    }
};

}  // namespace helipad::net
