#include "server/room/join/join_queue.hpp"

#include "server/room/session/goodbye.hpp"

namespace helipad::room {
namespace {

// A pending connection has no world, so it counts flush intervals as ticks.
constexpr std::chrono::milliseconds flush_interval{20};
constexpr int flushes_per_second = std::chrono::seconds(1) / flush_interval;

Tick pending_tick(Time now) {
    return now.time_since_epoch() / flush_interval;
}

bool should_throttle(const v1::Join& join) {
    // A resume tests no guess, since its password and room are not looked at.
    return join.resume().empty() && (!join.password().empty() || !join.room().empty() || join.has_create());
}

}  // namespace

void JoinQueue::connect(Link& link, Encoding encoding, std::string host, Time now) {
    entries_.emplace(&link, Entry{PendingConnection(link, encoding, flushes_per_second, now), std::move(host), now});
}

void JoinQueue::receive(Link& link, std::string_view frame, Time now) {
    const auto found = entries_.find(&link);
    if (found == entries_.end()) return;
    found->second.pending.receive(frame, pending_tick(now), now, counters_);
    update_entry(link, found->second, now);
}

void JoinQueue::refuse_frame(Link& link, std::string_view detail, Time now) {
    const auto found = entries_.find(&link);
    if (found == entries_.end()) return;
    found->second.pending.refuse_frame(detail, pending_tick(now), counters_);
    update_entry(link, found->second, now);
}

void JoinQueue::disconnect(Link& link) {
    if (entries_.contains(&link)) remove(link);
}

void JoinQueue::update_entry(Link& link, Entry& entry, Time now) {
    if (const std::optional<v1::Goodbye> goodbye = entry.pending.reason_to_close(now)) {
        remove(link).pending.close(*goodbye, 0, now);
        return;
    }
    if (const v1::Join* join = entry.pending.join(); join != nullptr && !entry.scheduled) {
        entry.scheduled =
            joins_.emplace(should_throttle(*join) ? throttle_.schedule_attempt(entry.host, now) : now, &link);
    }
    if (now < entry.next_flush) return;
    entry.next_flush = now + flush_interval;
    entry.pending.flush(pending_tick(now), now);
}

std::vector<AdmittedConnection> JoinQueue::take_admitted(Time now) {
    std::vector<AdmittedConnection> admitted;
    while (!joins_.empty() && joins_.begin()->first <= now) {
        Link* link = joins_.begin()->second;
        Entry entry = remove(*link);
        const v1::Join& join = *entry.pending.join();
        Identity identity{.host = entry.host};
        const auto decision = decide_join(join, identity, now);
        const auto* goodbye = std::get_if<v1::Goodbye>(&decision);
        const bool guessed_wrong = goodbye != nullptr && (goodbye->reason() == v1::Goodbye::ACCESS_DENIED ||
                                                          goodbye->reason() == v1::Goodbye::NO_SUCH_ROOM);
        if (should_throttle(join) && (guessed_wrong || join.has_create())) throttle_.add_strike(entry.host, now);
        if (goodbye != nullptr) {
            ++refused_joins_.at(static_cast<std::size_t>(goodbye->reason()));
            entry.pending.reject_join(*goodbye, 0, 0, now, counters_);
            continue;
        }
        // Acknowledge the join now. If that waited for the welcome, the join would seem to have arrived on one of our
        // ticks, not the room's.
        entry.pending.flush(pending_tick(now), now);
        admitted.push_back({link, std::move(entry.pending), std::move(identity), std::get<Reservation>(decision)});
    }
    return admitted;
}

std::variant<Reservation, v1::Goodbye> JoinQueue::decide_join(const v1::Join& join, Identity& identity, Time now) {
    if (std::optional<v1::Goodbye> goodbye = check_protocol_version(join)) return std::move(*goodbye);
    if (check_access_) {
        auto access = check_access_(join);
        if (auto* goodbye = std::get_if<v1::Goodbye>(&access)) return std::move(*goodbye);
        std::get<Identity>(access).host = identity.host;
        identity = std::get<Identity>(std::move(access));
    }
    return lobby_.assign_room(join, identity, now);
}

void JoinQueue::maintain(Time now) {
    for (auto next = entries_.begin(); next != entries_.end();) {
        auto& [link, entry] = *next++;
        update_entry(*link, entry, now);
    }
}

void JoinQueue::shut_down(Time now) {
    while (!entries_.empty()) remove(*entries_.begin()->first).pending.close(shutting_down(), 0, now);
}

JoinQueue::Entry JoinQueue::remove(Link& link) {
    Entry entry = std::move(entries_.extract(&link).mapped());
    if (entry.scheduled) joins_.erase(*entry.scheduled);
    return entry;
}

}  // namespace helipad::room
