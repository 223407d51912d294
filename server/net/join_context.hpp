#pragma once

#include <functional>
#include <memory>

#include "server/net/connection_limits.hpp"
#include "server/net/network_counters.hpp"
#include "server/net/send_batch.hpp"
#include "server/net/waiting_list.hpp"
#include "server/room/join/join_queue.hpp"

namespace helipad::net {

// What UDP and WebSocket connections share until they are in a room. It belongs to the network thread.
struct JoinContext {
    room::JoinQueue join_queue;
    ConnectionLimits limits;
    NetworkCounters& counters;
    std::shared_ptr<NetworkTaskQueue> network_tasks;
    SendBatch send_batch;
    std::function<void(room::AdmittedConnection)> send_to_room;
    // Connections between their first message and their join. The join queue enforces their deadlines.
    WaitingList pending{limits.max_waiting, std::chrono::hours(1)};
    bool stopping = false;

    // Call after passing frames to the join queue.
    void flush(Time now) {
        std::vector<room::AdmittedConnection> admitted_connections = join_queue.take_admitted(now);
        send_batch.flush();  // first, so that nothing from a room overtakes it
        for (room::AdmittedConnection& admitted : admitted_connections) send_to_room(std::move(admitted));
    }

    void count_eviction(WaitingList::EvictionCause cause) {
        if (cause == WaitingList::EvictionCause::timed_out) count(counters.timed_out);
        if (cause == WaitingList::EvictionCause::crowded_out) count(counters.crowded_out);
    }
};

}  // namespace helipad::net
