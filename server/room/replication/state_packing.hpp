#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "server/room/replication/client_view.hpp"
#include "server/room/replication/load_shedder.hpp"

namespace helipad::room {

// The states for one packet.
struct StateBatch {
    std::string bytes;
    boost::container::small_vector<sim::EntityId, 64> ids;  // in order
};

// Encodes what has changed since the client's acknowledgements, in at least one batch of at most `batch_bytes`. If that
// would exceed `budget`, near entities and those that have waited longest go first.
std::vector<StateBatch> pack_states(ClientView& view, SnapshotCache& cache, SnapshotDetail detail, std::size_t budget,
                                    std::size_t batch_bytes);

// Which states went in which packet, so that an acknowledgement makes them baselines.
class StatesInFlight {
public:
    void record_sent(std::uint64_t sequence, Tick tick, std::span<const sim::EntityId> ids);
    void record_ack(std::uint64_t sequence);
    // Makes the acknowledged states the view's baselines. That waits for the next snapshot, which reads the view
    // anyway.
    void apply_acks(ClientView& view);

private:
    enum class AckState : std::uint8_t { unknown, acked, applied };
    struct InFlightPacket {
        std::uint64_t sequence;
        Tick tick;
        std::uint32_t count;
        AckState ack_state = AckState::unknown;
    };
    boost::container::small_vector<InFlightPacket, 4> packets_;
    std::uint64_t newest_acknowledged_ = 0;
    boost::container::small_vector<sim::EntityId, 64> ids_;  // of each packet in turn
};

}  // namespace helipad::room
