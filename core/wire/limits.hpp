#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

// The numbers that both ends rely on. docs/reference/protocol.md explains them.
namespace helipad::protocol {

inline constexpr std::uint32_t version = 1;

inline constexpr std::size_t max_datagram_bytes = 1200;
// Leaves room for the largest DTLS record overhead, the 37 bytes of AES-GCM.
inline constexpr std::size_t max_packet_bytes = 1160;
inline constexpr std::size_t max_client_message_bytes = std::size_t{16} * 1024;
inline constexpr std::size_t max_server_message_bytes = std::size_t{16} * 1024 * 1024;

// How many packets before the newest a header can acknowledge.
inline constexpr std::uint64_t ack_window = 32;

inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::size_t max_message_type_bytes = 100;
inline constexpr std::size_t max_value_bytes = 1000;
inline constexpr int max_value_depth = 16;
inline constexpr std::size_t max_convex_points = 64;

// How far an input's tick may be ahead of the server's: one second, but at least ten ticks.
inline constexpr std::int64_t least_allowed_lead = 10;
constexpr std::int64_t max_input_lead(std::int64_t tick_rate) {
    return std::max(tick_rate, least_allowed_lead);
}
// By how many ticks a client draws streamed entities behind the snapshots. Two intervals hide one lost snapshot.
constexpr double interpolation_delay(double tick_rate, double snapshot_rate) {
    constexpr double max_extra_seconds = 0.1;
    const double interval = tick_rate / snapshot_rate;
    return interval + std::min(interval, max_extra_seconds * tick_rate);
}
inline constexpr std::chrono::seconds max_input_lag{2};
inline constexpr std::chrono::seconds steer_timeout{3};
inline constexpr std::chrono::seconds connection_timeout{10};
// How long the server may hold back a join from an address that has guessed or created many rooms.
inline constexpr std::chrono::seconds max_join_delay{5};
inline constexpr std::chrono::seconds resume_window{30};
// How long a client tries to resume. It is longer than resume_window, which does not run while the server is paused.
inline constexpr std::chrono::seconds resume_retry_limit{60};

}  // namespace helipad::protocol
