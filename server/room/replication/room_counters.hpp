#pragma once

#include <array>
#include <cstdint>

#include "protocol/helipad.pb.h"

namespace helipad::room {

// Totals since the room opened.
struct RoomCounters {
    std::uint64_t malformed_packets = 0;
    std::uint64_t stale_packets = 0;
    std::uint64_t false_acks = 0;
    std::uint64_t early_frames = 0;  // stamped further ahead than max_input_lead
    std::uint64_t late_frames = 0;   // applied after their tick
    std::uint64_t failed_resumes = 0;
    std::uint64_t slow_clients = 0;
    std::uint64_t lost_notices = 0;  // that a resume could not send again
    // Refused messages, by reason.
    std::array<std::uint64_t, v1::Refusal::Reason_ARRAYSIZE> refusals{};

    std::uint64_t snapshots = 0;
    std::uint64_t shed_snapshots = 0;  // thinned or left out, so that an overloaded room keeps its ticks
};

}  // namespace helipad::room
