#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/base/time.hpp"

namespace helipad::net {

// Connections that are not in a room yet, or have left it. Each has a deadline, and a full list evicts an entry for a
// new one, so stalled connections cannot lock others out.
class WaitingList {
public:
    enum class Ticket : std::uint64_t { none };
    enum class EvictionCause : std::uint8_t { timed_out, crowded_out, shutting_down };
    // Called after the entry is removed.
    using EvictCallback = std::function<void(EvictionCause)>;

    WaitingList(std::size_t capacity, Duration timeout) : capacity_(capacity), timeout_(timeout) {}

    // If the list is full, this evicts the host's own oldest entry, so that a flood pushes out only itself. For a
    // host that has none, it evicts the oldest of all.
    Ticket add(const std::string& host, Time now, EvictCallback on_evict);
    // A ticket that has ended is ignored.
    void remove(Ticket ticket);
    void expire(Time now);
    void evict_oldest(EvictionCause cause);
    void evict_all(EvictionCause cause);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        std::string host;
        Time deadline;
        EvictCallback evict;
    };

    void evict(Ticket ticket, EvictionCause cause);

    std::size_t capacity_;
    Duration timeout_;
    std::uint64_t last_ticket_ = 0;
    std::map<Ticket, Entry> entries_;  // oldest first
    std::set<std::pair<std::string, Ticket>> by_host_;
};

}  // namespace helipad::net
