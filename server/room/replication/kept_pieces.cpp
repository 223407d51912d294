#include "server/room/replication/kept_pieces.hpp"

#include <algorithm>
#include <utility>

namespace helipad::room {

KeptPieces::KeptPieces(const v1::KeptScenery& listed) : hash_(listed.hash()) {
    const auto& ranges = listed.ranges();
    if (ranges.size() % 2 != 0) return;
    edges_.assign(ranges.begin(), ranges.end());
    for (std::size_t end = 1; end < edges_.size(); end += 2) edges_[end] += edges_[end - 1];
    if (!std::ranges::is_sorted(edges_)) edges_.clear();
}

void KeptPieces::set_scenery(std::shared_ptr<const FixedScenery> scenery) {
    scenery_ = std::move(scenery);
    if (scenery_->hash() != hash_) edges_.clear();
}

bool KeptPieces::contains(std::uint32_t piece) const {
    return (std::ranges::upper_bound(edges_, std::uint64_t{piece}) - edges_.begin()) % 2 == 1;
}

}  // namespace helipad::room
