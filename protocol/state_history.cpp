#include "protocol/state_history.hpp"

#include <algorithm>

namespace helipad::protocol {

void StateHistory::add(std::int64_t tick, const EntityState& state) {
    const auto place = std::ranges::lower_bound(entries_, tick, {}, &Entry::tick);
    if (place != entries_.end() && place->tick == tick) return;
    entries_.insert(place, {tick, state});
    // The last of the old ones stays: it is the state at the far end of the window.
    if (const Entry* oldest = as_of(entries_.back().tick - max_baseline_age)) forget_before(oldest->tick);
}

void StateHistory::forget_before(std::int64_t tick) {
    entries_.erase(entries_.begin(), std::ranges::lower_bound(entries_, tick, {}, &Entry::tick));
}

const StateHistory::Entry* StateHistory::as_of(std::int64_t tick) const {
    const auto after = std::ranges::upper_bound(entries_, tick, {}, &Entry::tick);
    return after == entries_.begin() ? nullptr : &*(after - 1);
}

}  // namespace helipad::protocol
