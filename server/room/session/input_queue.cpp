#include "server/room/session/input_queue.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/wire/limits.hpp"

namespace helipad::room {

void InputQueue::push(const v1::ClientMessage& message, Tick tick, bool in_input_frame, Tick now,
                      RefusalQueue& refusals) {
    if (queued_.size() >= max_queued) {
        const std::string detail = fmt::format("at most {} messages can wait for their tick", max_queued);
        refusals.add(message.body_case(), rate_limited(detail, 1), now);
        return;
    }
    if (!in_input_frame) tick = last_stream_tick_ = std::max(last_stream_tick_, tick);
    auto& bytes = queued_.emplace_back(QueuedInput{tick, !in_input_frame, ++pushed_}).bytes;
    bytes.resize(message.ByteSizeLong());
    std::ignore = message.SerializeToArray(bytes.data(), static_cast<int>(bytes.size()));
    std::ranges::push_heap(queued_, std::greater{});
}

v1::ClientMessage InputQueue::pop_earliest() {
    v1::ClientMessage message;
    const auto& bytes = queued_.front().bytes;
    std::ignore = message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    std::ranges::pop_heap(queued_, std::greater{});
    queued_.pop_back();
    return message;
}

std::optional<v1::ClientMessage> InputQueue::pop(Tick now, RefusalQueue& refusals) {
    while (first_is_due(now)) {
        // Charging the rate limit at the message's own tick spares a client whose packets bunch up. The bound stops it
        // from saving up time.
        const Tick charged_tick = std::max(queued_.front().tick, now - protocol::max_input_lag.count() * tick_rate_);
        if (auto released = pop_deferred(charged_tick)) return released;

        v1::ClientMessage message = pop_earliest();
        if (limiter_.take(message, charged_tick)) return message;
        defer_or_refuse(std::move(message), charged_tick, now, refusals);
    }
    return pop_deferred(now);
}

void InputQueue::cancel_deferred(protocol::MessageKind kind) {
    std::erase_if(deferred_, [&](const v1::ClientMessage& message) { return message.body_case() == kind; });
}

std::optional<v1::ClientMessage> InputQueue::pop_deferred(Tick charged_tick) {
    for (auto deferred = deferred_.begin(); deferred != deferred_.end(); ++deferred) {
        if (!limiter_.take(*deferred, charged_tick)) continue;
        v1::ClientMessage message = std::move(*deferred);
        deferred_.erase(deferred);
        return message;
    }
    return std::nullopt;
}

void InputQueue::defer_or_refuse(v1::ClientMessage message, Tick charged_tick, Tick now, RefusalQueue& refusals) {
    const protocol::MessageKind kind = message.body_case();
    const double retry_after = limiter_.seconds_to_token(kind, charged_tick);
    if (!protocol::is_held(kind)) {
        refusals.add(kind, rate_limited("sent faster than the limit in the welcome allows", retry_after), now);
        return;
    }
    const auto older = std::ranges::find(deferred_, kind, &v1::ClientMessage::body_case);
    if (older == deferred_.end()) {
        deferred_.push_back(std::move(message));
        return;
    }
    *older = std::move(message);
    refusals.add(kind, rate_limited("over the limit, and replaced by a newer one while it waited", retry_after), now);
}

}  // namespace helipad::room
