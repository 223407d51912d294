#include "protocol/state_history.hpp"

#include <utility>

namespace helipad::protocol {

void StateHistory::add(std::int64_t tick, const EntityState& state) {
    const Entry* before = as_of(tick);
    if (before != nullptr && before->tick == tick) return;
    const auto place = before != nullptr ? before + 1 - entries_.data() : static_cast<std::ptrdiff_t>(forgotten_);
    entries_.insert(entries_.begin() + place, {tick, state});
    // The last of the old ones stays: it is the state at the far end of the window.
    const std::int64_t far_end = entries_.back().tick - max_baseline_age;
    while (entries().size() > 1 && entries()[1].tick <= far_end) forget_before(entries()[1].tick);
}

void StateHistory::forget_before(std::int64_t tick) {
    while (!entries().empty() && entries().front().tick < tick) ++forgotten_;
    if (2 * forgotten_ < entries().size()) return;
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(std::exchange(forgotten_, 0)));
}

// From the back, where nearly every answer is.
const StateHistory::Entry* StateHistory::as_of(std::int64_t tick) const {
    for (std::size_t index = entries_.size(); index > forgotten_; --index)
        if (entries_[index - 1].tick <= tick) return &entries_[index - 1];
    return nullptr;
}

}  // namespace helipad::protocol
