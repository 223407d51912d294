#include "server/hosting/fair_scheduler.hpp"

#include <algorithm>

namespace helipad::hosting {

void FairScheduler::schedule(Id id, Time due) {
    Entry& entry = entries_[id];
    scheduled_.erase({entry.due, id});
    ready_.erase({entry.used, id});
    entry.due = due;
    scheduled_.emplace(due, id);
}

void FairScheduler::remove(Id id) {
    const auto entry = entries_.extract(id);
    if (!entry) return;
    scheduled_.erase({entry.mapped().due, id});
    ready_.erase({entry.mapped().used, id});
}

std::optional<FairScheduler::Id> FairScheduler::pop_due(Time now) {
    while (!scheduled_.empty() && scheduled_.begin()->first <= now) {
        const Id id = scheduled_.extract(scheduled_.begin()).value().second;
        Duration& used = entries_.at(id).used;
        used = std::max(used, min_used_);
        ready_.emplace(used, id);
    }
    if (ready_.empty()) return std::nullopt;
    const auto [used, id] = ready_.extract(ready_.begin()).value();
    min_used_ = used;
    return id;
}

void FairScheduler::charge(Id id, Duration used) {
    if (const auto entry = entries_.find(id); entry != entries_.end()) entry->second.used += used;
}

std::optional<Time> FairScheduler::next_due() const {
    if (scheduled_.empty()) return std::nullopt;
    return scheduled_.begin()->first;
}

}  // namespace helipad::hosting
