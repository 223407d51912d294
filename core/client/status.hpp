#pragma once

#include <cstdint>
#include <string>

#include "core/math/motion.hpp"

namespace helipad::client {

enum class Status : std::uint8_t {
    joining,
    playing,
    resuming,  // the server has stopped answering, and the client is reconnecting
    ended,     // the Ending says why
};

struct Ending {
    bool failed = false;               // false after leave(), or when the server shut down or closed the room
    std::string reason;                // human-readable, and safe to print
    std::uint32_t goodbye_reason = 0;  // the protocol's Goodbye.Reason, or 0 if the server gave none
};

struct ClientStats {
    double round_trip = 0;  // seconds
    double loss = 0;        // the fraction of recently sent packets that were lost
    std::uint64_t bytes_received = 0;
    std::uint64_t snapshots = 0;
    std::uint64_t corrupt_packets = 0;  // dropped: unreadable, or their baseline is missing
    std::uint64_t false_acks = 0;       // dropped: they acknowledged a packet that was never sent
    std::uint64_t resumes = 0;
    std::uint64_t notices_lost = 0;  // events, answers and refusals that were lost in a resume
    Tick snapshot_tick = 0;          // of the newest snapshot
    std::uint64_t corrections = 0;   // how often the prediction was checked against the server
    double last_correction = 0;      // how many metres the last check moved it
};

}  // namespace helipad::client
