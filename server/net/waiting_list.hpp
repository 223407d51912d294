#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "protocol/time.hpp"

namespace helipad::net {

// Connections that are not in the room, yet or any longer. Each has a deadline, and a full list makes way for a
// newcomer, so those that stall can lock nobody out.
class WaitingList {
public:
    enum class Ticket : std::uint64_t { none };
    enum class Cause : std::uint8_t { timed_out, crowded_out, shutting_down };
    // Called after the entry is removed.
    using Evict = std::function<void(Cause)>;

    WaitingList(std::size_t capacity, Duration patience) : capacity_(capacity), patience_(patience) {}

    // If the list is full, this evicts the host's own oldest entry, so that a flood pushes out only itself. For a
    // host that has none, it evicts the oldest of all.
    Ticket add(const std::string& host, Time now, Evict on_evict);
    // A ticket that has ended is ignored.
    void remove(Ticket ticket);
    void expire(Time now);
    void evict_oldest(Cause cause);
    void evict_all(Cause cause);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        std::string host;
        Time deadline;
        Evict evict;
    };

    void evict(Ticket ticket, Cause cause);

    std::size_t capacity_;
    Duration patience_;
    std::uint64_t issued_ = 0;
    std::map<Ticket, Entry> entries_;  // oldest first
    std::set<std::pair<std::string, Ticket>> by_host_;
};

}  // namespace helipad::net
