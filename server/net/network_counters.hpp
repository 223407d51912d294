#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "protocol/helipad.pb.h"

namespace helipad::net {

// Totals since the start.
struct NetworkCounters {
    std::uint64_t datagrams_received = 0;
    std::uint64_t datagrams_sent = 0;
    // In datagrams and WebSocket messages.
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t handshakes = 0;
    std::uint64_t http_requests = 0;
    std::uint64_t websockets = 0;
    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;  // ended after the next was due

    // What was dropped.
    std::uint64_t noise_datagrams = 0;
    std::uint64_t excess_datagrams = 0;  // more than could wait to be read
    std::uint64_t unsent_datagrams = 0;
    std::uint64_t failed_handshakes = 0;
    std::uint64_t bad_requests = 0;
    std::uint64_t refused_origins = 0;
    std::uint64_t oversized_frames = 0;
    std::uint64_t timed_out = 0;            // before their first message
    std::uint64_t crowded_out = 0;          // likewise
    std::uint64_t refused_connections = 0;  // crowded out between that and their join
    std::uint64_t failed_accepts = 0;
    std::uint64_t skipped_ticks = 0;

    std::array<std::uint64_t, v1::Goodbye::Reason_ARRAYSIZE> refused_joins{};
    // Messages refused before their connection had a room, by v1::Refusal::Reason.
    std::array<std::uint64_t, v1::Refusal::Reason_ARRAYSIZE> refusals{};
};

// A server's threads share one NetworkCounters, and access it only through these two functions.
inline void count(std::uint64_t& counter, std::uint64_t amount = 1) {
    std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
}
NetworkCounters read_counters(NetworkCounters& shared);

// Such as "noise_datagrams=3 timed_out=1". Empty if nothing was dropped.
std::string describe_drops(const NetworkCounters& counters);

}  // namespace helipad::net
