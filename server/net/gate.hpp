#pragma once

#include <functional>
#include <memory>

#include "server/net/connection_limits.hpp"
#include "server/net/counters.hpp"
#include "server/net/outbox.hpp"
#include "server/net/waiting_list.hpp"
#include "server/room/reception.hpp"

namespace helipad::net {

// The way to the rooms, which both transports share. It belongs to the network's thread.
struct Gate {
    room::Reception reception;
    Limits limits;
    Counters& counters;
    std::shared_ptr<Mailbox> mailbox;
    Outbox outbox;
    std::function<void(room::Entrant)> send_to_room;
    // From the first message to the join. The reception has the deadlines.
    WaitingList visitors{limits.waiting, std::chrono::hours(1)};
    bool stopping = false;

    // Call after handing frames to the reception.
    void flush(Time now) {
        std::vector<room::Entrant> entrants = reception.take_entrants(now);
        outbox.flush();  // first, so that nothing from a room overtakes it
        for (room::Entrant& entrant : entrants) send_to_room(std::move(entrant));
    }

    void count_eviction(WaitingList::Cause cause) {
        if (cause == WaitingList::Cause::timed_out) count(counters.timed_out);
        if (cause == WaitingList::Cause::crowded_out) count(counters.crowded_out);
    }
};

}  // namespace helipad::net
