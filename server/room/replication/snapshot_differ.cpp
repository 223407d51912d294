#include "server/room/replication/snapshot_differ.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace helipad::room {

bool SnapshotDiffer::update(std::uint32_t id, std::string_view json) {
    const SentEntity now{.hash = std::hash<std::string_view>{}(json), .in_view = true};
    const auto [entry, is_new] = sent_.try_emplace(id, now);
    return is_new || std::exchange(entry->second, now).hash != now.hash;
}

std::vector<std::uint32_t> SnapshotDiffer::take_left() {
    std::vector<std::uint32_t> left;
    for (auto& [id, sent] : sent_)
        if (!std::exchange(sent.in_view, false)) left.push_back(id);
    for (const std::uint32_t id : left) sent_.erase(id);
    std::ranges::sort(left);
    return left;
}

}  // namespace helipad::room
