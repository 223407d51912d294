#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "protocol/entity_state.hpp"

namespace helipad::protocol {

// A state is never coded against one that is more ticks older than this.
inline constexpr std::int64_t max_baseline_age = 120;

// One entity's recent states: on the server each change, and on a client each that arrived.
class StateHistory {
public:
    struct Entry {
        std::int64_t tick;
        EntityState state;
    };

    // In any order. Soon forgets what can no longer be a baseline.
    void add(std::int64_t tick, const EntityState& state);
    void forget_before(std::int64_t tick);

    // The last entry at or before `tick`, or null.
    [[nodiscard]] const Entry* as_of(std::int64_t tick) const;
    // Oldest first.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
    std::int64_t next_forgetting_ = 0;
};

}  // namespace helipad::protocol
