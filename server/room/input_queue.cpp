#include "server/room/input_queue.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "protocol/limits.hpp"

namespace helipad::room {

void InputQueue::push(const v1::ClientMessage& message, Tick tick, bool in_frame, Tick now, RefusalLedger& refusals) {
    if (queued_.size() >= most_queued) {
        const std::string detail = fmt::format("at most {} messages can wait for their tick", most_queued);
        refusals.add(message.body_case(), too_often(detail, 1), now);
        return;
    }
    if (!in_frame) tick = last_stream_tick_ = std::max(last_stream_tick_, tick);
    auto& bytes = queued_.emplace_back(Queued{tick, !in_frame, ++pushed_}).bytes;
    bytes.resize(message.ByteSizeLong());
    std::ignore = message.SerializeToArray(bytes.data(), static_cast<int>(bytes.size()));
    std::ranges::push_heap(queued_, std::greater{});
}

v1::ClientMessage InputQueue::take_first() {
    v1::ClientMessage message;
    const auto& bytes = queued_.front().bytes;
    std::ignore = message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    std::ranges::pop_heap(queued_, std::greater{});
    queued_.pop_back();
    return message;
}

std::optional<v1::ClientMessage> InputQueue::pop(Tick now, RefusalLedger& refusals) {
    while (first_is_due(now)) {
        // Charging by the stamp spares a client whose packets bunch up; the bound stops it from saving up time.
        const Tick charged = std::max(queued_.front().tick, now - protocol::max_input_lag.count() * tick_rate_);
        if (auto released = release_waiting(charged)) return released;

        v1::ClientMessage message = take_first();
        if (buckets_.take(message, charged)) return message;
        turn_away(std::move(message), charged, now, refusals);
    }
    return release_waiting(now);
}

void InputQueue::cancel_waiting(protocol::MessageKind kind) {
    std::erase_if(waiting_, [&](const v1::ClientMessage& message) { return message.body_case() == kind; });
}

std::optional<v1::ClientMessage> InputQueue::release_waiting(Tick charged) {
    for (auto waiting = waiting_.begin(); waiting != waiting_.end(); ++waiting) {
        if (!buckets_.take(*waiting, charged)) continue;
        v1::ClientMessage message = std::move(*waiting);
        waiting_.erase(waiting);
        return message;
    }
    return std::nullopt;
}

void InputQueue::turn_away(v1::ClientMessage message, Tick charged, Tick now, RefusalLedger& refusals) {
    const protocol::MessageKind kind = message.body_case();
    const double retry_after = buckets_.seconds_to_token(kind, charged);
    if (!protocol::is_held(kind)) {
        refusals.add(kind, too_often("sent faster than the limit in the welcome allows", retry_after), now);
        return;
    }
    const auto older = std::ranges::find(waiting_, kind, &v1::ClientMessage::body_case);
    if (older == waiting_.end()) {
        waiting_.push_back(std::move(message));
        return;
    }
    *older = std::move(message);
    refusals.add(kind, too_often("over the limit, and replaced by a newer one while it waited", retry_after), now);
}

}  // namespace helipad::room
