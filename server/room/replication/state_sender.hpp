#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "server/room/replication/detail.hpp"
#include "server/room/replication/view.hpp"

namespace helipad::room {

// The states for one packet.
struct StateBatch {
    std::string bytes;
    boost::container::small_vector<sim::EntityId, 64> ids;  // in order
};

// Codes what has changed since the client's acknowledgements, in batches of at most `batch_bytes`; always at least
// one batch. If that would pass `budget`, the near and the long unsent go first.
std::vector<StateBatch> pack_states(View& view, Stage& stage, Detail detail, std::size_t budget,
                                    std::size_t batch_bytes);

// Which states went in which packet, so that an acknowledgement makes them baselines.
class StatesInFlight {
public:
    void sent(std::uint64_t sequence, Tick tick, std::span<const sim::EntityId> ids);
    void acknowledged(std::uint64_t sequence);
    // Tells the view what has arrived. That waits for the next snapshot, when the view is at hand anyway.
    void settle(View& view);

private:
    enum class Fate : std::uint8_t { unknown, arrived, settled };
    struct Packet {
        std::uint64_t sequence;
        Tick tick;
        std::uint32_t count;
        Fate fate = Fate::unknown;
    };
    boost::container::small_vector<Packet, 4> packets_;
    std::uint64_t newest_acknowledged_ = 0;
    boost::container::small_vector<sim::EntityId, 64> ids_;  // of each packet in turn
};

}  // namespace helipad::room
