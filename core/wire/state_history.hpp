#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/wire/entity_state.hpp"

namespace helipad::protocol {

// A baseline is at most this many ticks older than the state that is encoded against it.
inline constexpr std::int64_t max_baseline_age = 120;

// One entity's recent states: the server stores each change, and a client stores each state that arrives.
class StateHistory {
public:
    struct Entry {
        std::int64_t tick;
        EntityState state;
    };

    // States may be added in any order. Those that are too old to be a baseline are pruned.
    void add(std::int64_t tick, const EntityState& state);
    void erase_before(std::int64_t tick);

    // The last entry at or before `tick`, or null.
    [[nodiscard]] const Entry* at_or_before(std::int64_t tick) const;
    // Oldest first.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
    std::int64_t next_prune_ = 0;
};

}  // namespace helipad::protocol
