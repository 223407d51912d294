#pragma once

#include <cstdint>
#include <string>

namespace helipad::net {

// Totals since the start.
struct Counters {
    std::uint64_t datagrams_received = 0;
    std::uint64_t datagrams_sent = 0;
    std::uint64_t handshakes = 0;
    std::uint64_t http_requests = 0;
    std::uint64_t websockets = 0;
    std::uint64_t ticks = 0;

    // What was dropped.
    std::uint64_t noise_datagrams = 0;
    std::uint64_t unsent_datagrams = 0;
    std::uint64_t failed_handshakes = 0;
    std::uint64_t bad_requests = 0;
    std::uint64_t refused_origins = 0;
    std::uint64_t oversized_frames = 0;
    std::uint64_t timed_out = 0;    // before their first message
    std::uint64_t crowded_out = 0;  // likewise
    std::uint64_t refused_connections = 0;
    std::uint64_t failed_accepts = 0;
    std::uint64_t skipped_ticks = 0;
};

// Such as "noise_datagrams=3 timed_out=1". Empty if nothing was dropped.
std::string describe_drops(const Counters& counters);

}  // namespace helipad::net
