#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "protocol/time.hpp"

namespace helipad::net {

// Whose turn it is on a thread. Of those that are due, the one that has had the least time goes first: so a quick room
// makes up its ticks before a slow one has another, and none is passed over for ever.
class Rota {
public:
    using Id = std::uint64_t;

    // Replaces any earlier plan for it.
    void plan(Id id, Time due);
    void remove(Id id);
    // It gets no further turn until it is planned again.
    std::optional<Id> take(Time now);
    void charge(Id id, Duration used);

    // For when take() has nothing. Nothing if there is no plan at all.
    [[nodiscard]] std::optional<Time> next_due() const;

private:
    struct Account {
        Time due;
        Duration used{};
    };

    std::unordered_map<Id, Account> accounts_;
    std::set<std::pair<Time, Id>> planned_;
    std::set<std::pair<Duration, Id>> ready_;
    Duration floor_{};  // nobody saves up time by resting
};

}  // namespace helipad::net
