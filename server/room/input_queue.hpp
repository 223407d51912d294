#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "protocol/helipad.pb.h"
#include "protocol/messages.hpp"
#include "server/room/game/refusal.hpp"

namespace helipad::room {

// A player's valid messages, waiting for their tick and then for the rate limits.
class InputQueue {
public:
    static constexpr std::size_t most_queued = 2048;

    InputQueue(const v1::Limits& limits, int tick_rate) : tick_rate_(tick_rate), buckets_(limits, tick_rate) {}

    // The buckets start full, and what is queued stays.
    void set_limits(const v1::Limits& limits, int tick_rate) {
        buckets_ = protocol::Buckets(limits, tick_rate);
        tick_rate_ = tick_rate;
    }

    // On one tick a frame's messages come before the stream's, which never change their order.
    void push(const v1::ClientMessage& message, Tick tick, bool in_frame, Tick now, RefusalLedger& refusals);
    // False if pop() would do nothing.
    [[nodiscard]] bool has_due(Tick now) const { return first_is_due(now) || !waiting_.empty(); }
    // The next message to take effect at `now`.
    std::optional<v1::ClientMessage> pop(Tick now, RefusalLedger& refusals);
    // Drops a held value that waits for a token, when something else has overruled it.
    void cancel_waiting(protocol::MessageKind kind);
    void cancel_all_waiting() { waiting_.clear(); }

private:
    // As bytes, a steer or a camera needs no memory outside the queue.
    struct Queued {
        Tick tick;
        bool from_stream;
        std::uint64_t number;
        boost::container::small_vector<char, 32> bytes;

        bool operator>(const Queued& other) const {
            return std::tie(tick, from_stream, number) > std::tie(other.tick, other.from_stream, other.number);
        }
    };

    [[nodiscard]] bool first_is_due(Tick now) const { return !queued_.empty() && queued_.front().tick <= now; }
    v1::ClientMessage take_first();
    std::optional<v1::ClientMessage> release_waiting(Tick charged);
    void turn_away(v1::ClientMessage message, Tick charged, Tick now, RefusalLedger& refusals);

    int tick_rate_;
    std::uint64_t pushed_ = 0;
    Tick last_stream_tick_ = 0;
    // The newest steer and camera over the limit. Losing one would leave a player walking for ever.
    std::vector<v1::ClientMessage> waiting_;
    boost::container::small_vector<Queued, 6> queued_;  // a heap, with the earliest in front
    protocol::Buckets buckets_;
};

}  // namespace helipad::room
