#pragma once

#include <cstdint>
#include <stop_token>

// Each floods a port of 127.0.0.1 until it is asked to stop, and returns what it managed.
namespace helipad::testing {

struct JunkStats {
    std::uint64_t datagrams = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    int amplified = 0;  // times that a socket had been sent more than it had sent
};
// Random bytes, records that look like DTLS, and hellos that never return their cookie.
JunkStats send_junk(std::uint16_t port, int per_second, const std::stop_token& stop);

struct StallStats {
    std::uint64_t handshakes = 0;
    std::uint64_t requests = 0;
};
// Holds this many DTLS handshakes, past the cookie, and as many half-sent requests, and renews them all every 2 s.
StallStats stall(std::uint16_t port, int held, const std::stop_token& stop);

struct OverLimitStats {
    std::uint64_t messages = 0;
    std::uint64_t refused = 0;
    int joins = 0;
};
// A player that sends steers, cameras and jumps so many times faster than it may, and joins again when thrown out.
OverLimitStats exceed_limits(std::uint16_t port, int times_over, const std::stop_token& stop);

}  // namespace helipad::testing
