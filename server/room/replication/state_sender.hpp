#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "server/room/replication/detail.hpp"
#include "server/room/replication/view.hpp"

namespace helipad::room {

// The states for one packet.
struct StateBatch {
    std::string bytes;
    std::vector<sim::EntityId> ids;  // in order
};

// Codes what has changed since the client's acknowledgements, in batches of at most `batch_bytes`; always at least
// one batch. If that would pass `budget`, the near and the long unsent go first.
std::vector<StateBatch> pack_states(View& view, Stage& stage, Detail detail, std::size_t budget,
                                    std::size_t batch_bytes);

// Which states went in which packet, so that an acknowledgement makes them baselines.
class StatesInFlight {
public:
    void sent(std::uint64_t sequence, Tick tick, std::vector<sim::EntityId> ids);
    void acknowledged(std::uint64_t sequence, View& view);

private:
    struct Packet {
        std::uint64_t sequence;
        Tick tick;
        std::vector<sim::EntityId> ids;
    };
    std::deque<Packet> packets_;
};

}  // namespace helipad::room
