#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/helipad.pb.h"
#include "protocol/messages.hpp"
#include "server/room/game/refusal.hpp"

namespace helipad::room {

// A player's valid messages, waiting for their tick and then for the rate limits.
class InputQueue {
public:
    static constexpr std::size_t most_queued = 2048;

    InputQueue(const v1::Limits& limits, int tick_rate) : buckets_(limits, tick_rate), tick_rate_(tick_rate) {}

    // The buckets start full, and what is queued stays.
    void set_limits(const v1::Limits& limits, int tick_rate) {
        buckets_ = protocol::Buckets(limits, tick_rate);
        tick_rate_ = tick_rate;
    }

    // On one tick a frame's messages come before the stream's, which never change their order.
    void push(v1::ClientMessage message, Tick tick, bool in_frame, Tick now, RefusalLedger& refusals);
    // The next message to take effect at `now`.
    std::optional<v1::ClientMessage> pop(Tick now, RefusalLedger& refusals);
    // Drops a held value that waits for a token, when something else has overruled it.
    void cancel_waiting(protocol::MessageKind kind);

private:
    std::optional<v1::ClientMessage> release_waiting(Tick charged);
    void turn_away(v1::ClientMessage message, Tick charged, Tick now, RefusalLedger& refusals);

    protocol::Buckets buckets_;
    int tick_rate_;
    std::multimap<std::pair<Tick, bool>, v1::ClientMessage> queued_;  // by tick, and whether from the stream
    Tick last_stream_tick_ = 0;
    // The newest steer and camera over the limit. Losing one would leave a player walking for ever.
    std::vector<v1::ClientMessage> waiting_;
};

}  // namespace helipad::room
