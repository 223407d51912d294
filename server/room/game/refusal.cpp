#include "server/room/game/refusal.hpp"

#include <limits>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"

namespace helipad::room {

Refusal message_too_large() {
    return too_large(fmt::format("a message is at most {} bytes", protocol::max_client_message_bytes));
}

Refusal name_taken(const std::string& name) {
    return not_allowed(fmt::format("the name \"{}\" is taken", name));
}

void RefusalQueue::add(protocol::MessageKind kind, Refusal refusal, Tick now) {
    Entry& entry = entries_[{kind, refusal.reason}];
    entry.last = std::move(refusal);
    ++entry.count;
    has_unsent_ = true;

    while (!recent_.empty() && recent_.front().first <= now - Tick{flood_seconds} * tick_rate_) {
        recent_total_ -= recent_.front().second;
        recent_.pop_front();
    }
    if (recent_.empty() || recent_.back().first != now) recent_.emplace_back(now, 0);
    ++recent_.back().second;
    ++recent_total_;
}

std::vector<v1::ServerMessage> RefusalQueue::take_due(Tick now) {
    std::vector<v1::ServerMessage> due;
    if (!std::exchange(has_unsent_, false)) return due;
    for (auto& [key, entry] : entries_) {
        has_unsent_ = has_unsent_ || (entry.count > 0 && entry.due > now);
        if (entry.count == 0 || entry.due > now) continue;
        v1::Refusal& refusal = *due.emplace_back().mutable_refusal();
        refusal.set_reason(entry.last.reason);
        refusal.set_message(protocol::name_of(key.first));
        refusal.set_count(entry.count);
        // The detail may quote the client's own bytes, of any length and encoding.
        refusal.set_detail(fmt::format("{:.300}", printable(entry.last.detail)));
        refusal.set_retry_after(entry.last.retry_after);
        entry.count = 0;
        entry.due = now + tick_rate_;
    }
    return due;
}

std::vector<v1::ServerMessage> RefusalQueue::take_all() {
    std::vector<v1::ServerMessage> all = take_due(std::numeric_limits<Tick>::max() / 2);
    *this = RefusalQueue(tick_rate_);
    return all;
}

}  // namespace helipad::room
