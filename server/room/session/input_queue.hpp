#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "protocol/helipad.pb.h"
#include "protocol/message_kinds.hpp"
#include "server/room/game/refusal.hpp"

namespace helipad::room {

// A player's valid messages, waiting for their tick and then for the rate limits.
class InputQueue {
public:
    static constexpr std::size_t max_queued = 2048;

    InputQueue(const v1::Limits& limits, int tick_rate) : tick_rate_(tick_rate), limiter_(limits, tick_rate) {}

    // The buckets start full, and what is queued stays.
    void set_limits(const v1::Limits& limits, int tick_rate) {
        limiter_ = protocol::RateLimiter(limits, tick_rate);
        tick_rate_ = tick_rate;
    }

    // Within a tick, an InputFrame's messages come before the stream's. The stream's messages keep their order.
    void push(const v1::ClientMessage& message, Tick tick, bool in_input_frame, Tick now, RefusalQueue& refusals);
    // False if pop() would do nothing.
    [[nodiscard]] bool has_due(Tick now) const { return first_is_due(now) || !deferred_.empty(); }
    // The next message to take effect at `now`.
    std::optional<v1::ClientMessage> pop(Tick now, RefusalQueue& refusals);
    // Drops a deferred message of a held kind, when something else has overruled it.
    void cancel_deferred(protocol::MessageKind kind);

private:
    // As bytes, a steer or a camera needs no memory outside the queue.
    struct QueuedInput {
        Tick tick;
        bool from_stream;
        std::uint64_t order;
        boost::container::small_vector<char, 32> bytes;

        bool operator>(const QueuedInput& other) const {
            return std::tie(tick, from_stream, order) > std::tie(other.tick, other.from_stream, other.order);
        }
    };

    [[nodiscard]] bool first_is_due(Tick now) const { return !queued_.empty() && queued_.front().tick <= now; }
    v1::ClientMessage pop_earliest();
    std::optional<v1::ClientMessage> pop_deferred(Tick charged_tick);
    void defer_or_refuse(v1::ClientMessage message, Tick charged_tick, Tick now, RefusalQueue& refusals);

    int tick_rate_;
    std::uint64_t pushed_ = 0;
    Tick last_stream_tick_ = 0;
    // The newest of each held kind that is over the limit. Losing one would leave a player walking for ever.
    std::vector<v1::ClientMessage> deferred_;
    boost::container::small_vector<QueuedInput, 6> queued_;  // a heap, with the earliest in front
    protocol::RateLimiter limiter_;
};

}  // namespace helipad::room
