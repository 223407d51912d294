#include "server/net/rota.hpp"

#include <algorithm>

namespace helipad::net {

void Rota::plan(Id id, Time due) {
    Account& account = accounts_[id];
    planned_.erase({account.due, id});
    ready_.erase({account.used, id});
    account.due = due;
    planned_.emplace(due, id);
}

void Rota::remove(Id id) {
    const auto account = accounts_.extract(id);
    if (!account) return;
    planned_.erase({account.mapped().due, id});
    ready_.erase({account.mapped().used, id});
}

std::optional<Rota::Id> Rota::take(Time now) {
    while (!planned_.empty() && planned_.begin()->first <= now) {
        const Id id = planned_.extract(planned_.begin()).value().second;
        Duration& used = accounts_.at(id).used;
        used = std::max(used, floor_);
        ready_.emplace(used, id);
    }
    if (ready_.empty()) return std::nullopt;
    const auto [used, id] = ready_.extract(ready_.begin()).value();
    floor_ = used;
    return id;
}

void Rota::charge(Id id, Duration used) {
    if (const auto account = accounts_.find(id); account != accounts_.end()) account->second.used += used;
}

std::optional<Time> Rota::next_due() const {
    if (planned_.empty()) return std::nullopt;
    return planned_.begin()->first;
}

}  // namespace helipad::net
