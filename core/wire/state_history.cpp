#include "core/wire/state_history.hpp"

#include <algorithm>

namespace helipad::protocol {

void StateHistory::add(std::int64_t tick, const EntityState& state) {
    const Entry* before = at_or_before(tick);
    if (before != nullptr && before->tick == tick) return;
    const auto place = before != nullptr ? before + 1 - entries_.data() : 0;
    entries_.insert(entries_.begin() + place, {tick, state});
    // Only now and then, as the old end is seldom in the processor's cache.
    if (tick < next_prune_) return;
    next_prune_ = tick + max_baseline_age / 2;
    // The last of the old ones stays: it is the state at the far end of the window.
    if (const Entry* far_end = at_or_before(entries_.back().tick - max_baseline_age)) erase_before(far_end->tick);
}

void StateHistory::erase_before(std::int64_t tick) {
    entries_.erase(entries_.begin(), std::ranges::lower_bound(entries_, tick, {}, &Entry::tick));
}

// From the back, where nearly every answer is.
const StateHistory::Entry* StateHistory::at_or_before(std::int64_t tick) const {
    for (std::size_t index = entries_.size(); index > 0; --index)
        if (entries_[index - 1].tick <= tick) return &entries_[index - 1];
    return nullptr;
}

}  // namespace helipad::protocol
