#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/base/time.hpp"

namespace helipad::hosting {

// Decides which room runs next on a thread. Of those that are due, the one that has used the least time goes first. So
// a fast room catches up before a slow one runs again, and no room starves.
class FairScheduler {
public:
    using Id = std::uint64_t;

    // Replaces any earlier due time for this id.
    void schedule(Id id, Time due);
    void remove(Id id);
    // Returns the id to run now. It is not returned again until it is scheduled again.
    std::optional<Id> pop_due(Time now);
    void charge(Id id, Duration used);

    // When to try again after pop_due() has returned nothing. Nothing if no id is scheduled.
    [[nodiscard]] std::optional<Time> next_due() const;

private:
    struct Entry {
        Time due;
        Duration used{};
    };

    std::unordered_map<Id, Entry> entries_;
    std::set<std::pair<Time, Id>> scheduled_;
    std::set<std::pair<Duration, Id>> ready_;
    Duration min_used_{};  // so that an idle room cannot save up time
};

}  // namespace helipad::hosting
