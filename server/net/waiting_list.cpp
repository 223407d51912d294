#include "server/net/waiting_list.hpp"

namespace helipad::net {

WaitingList::Ticket WaitingList::add(const std::string& host, Time now, EvictCallback on_evict) {
    if (entries_.size() >= capacity_) {
        const auto own = by_host_.lower_bound({host, Ticket::none});
        if (own != by_host_.end() && own->first == host) {
            evict(own->second, EvictionCause::crowded_out);
        } else {
            evict_oldest(EvictionCause::crowded_out);
        }
    }
    const Ticket ticket{++last_ticket_};
    entries_.emplace(ticket, Entry{host, now + timeout_, std::move(on_evict)});
    by_host_.emplace(host, ticket);
    return ticket;
}

void WaitingList::remove(Ticket ticket) {
    if (const auto node = entries_.extract(ticket)) by_host_.erase({node.mapped().host, ticket});
}

void WaitingList::expire(Time now) {
    while (!entries_.empty() && entries_.begin()->second.deadline <= now) evict_oldest(EvictionCause::timed_out);
}

void WaitingList::evict_oldest(EvictionCause cause) {
    if (!entries_.empty()) evict(entries_.begin()->first, cause);
}

void WaitingList::evict_all(EvictionCause cause) {
    while (!entries_.empty()) evict_oldest(cause);
}

void WaitingList::evict(Ticket ticket, EvictionCause cause) {
    const EvictCallback on_evict = std::move(entries_.at(ticket).evict);
    remove(ticket);
    on_evict(cause);
}

}  // namespace helipad::net
