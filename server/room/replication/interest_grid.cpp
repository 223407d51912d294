#include "server/room/replication/interest_grid.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace helipad::room {
namespace {

constexpr double cells_a_radius = 3;
// More than a search spans, so that it meets no cell twice.
constexpr std::uint64_t least_side = 16;
constexpr double small_share = 0.1;  // of the radius

}  // namespace

void InterestGrid::clear() {
    small_.clear();
    large_.clear();
    large_boxes_.clear();
}

void InterestGrid::add(std::uint32_t item, const Bounds& box) {
    const Vec3 size = box.max - box.min;
    const bool small = std::max({size.x, size.y, size.z}) <= radius_ * small_share;
    (small ? small_ : large_).push_back({to_point(box.min), to_point(box.max), item});
    if (!small) large_boxes_.push_back(box);
}

std::uint64_t InterestGrid::coordinate(double metres) const {
    constexpr double farthest = 1e12;
    const double cell = std::clamp(metres * (cells_a_radius / radius_), -farthest, farthest);
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cell + farthest));
}

void InterestGrid::choose_axes() {
    if (small_.empty()) return;
    Point spread{};
    for (const Entry& entry : small_)
        for (std::size_t axis = 0; axis < 3; ++axis) spread[axis] += std::abs(entry.min[axis] - small_[0].min[axis]);
    const auto flattest = static_cast<std::size_t>(std::ranges::min_element(spread) - spread.begin());
    across_ = (flattest + 1) % 3;
    down_ = (flattest + 2) % 3;
}

// A counting sort by cell.
void InterestGrid::build() {
    large_index_.rebuild(large_boxes_);
    choose_axes();
    side_ = std::max(least_side, std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(small_.size()))));
    starts_.assign(side_ * side_ + 1, 0);
    cells_.clear();
    for (const Entry& entry : small_) {
        const std::uint64_t row = coordinate(entry.min[down_]) & (side_ - 1);
        ++starts_[cells_.emplace_back(row * side_ + (coordinate(entry.min[across_]) & (side_ - 1)))];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    by_cell_.resize(small_.size());
    for (std::size_t i = 0; i < small_.size(); ++i) by_cell_[--starts_[cells_[i]]] = small_[i];
}

const std::vector<std::span<const InterestGrid::Entry>>& InterestGrid::runs_near(Vec3 centre) {
    runs_.clear();
    found_.clear();
    large_index_.find(expanded({centre, centre}, radius_), found_);
    for (const std::uint32_t index : found_) runs_.emplace_back(&large_[index], 1);

    const Point point = to_point(centre);
    const double behind = radius_ * (1 + small_share);
    const std::uint64_t first = coordinate(point[across_] - behind) & (side_ - 1);
    const std::uint64_t end = (coordinate(point[across_] + radius_) & (side_ - 1)) + 1;
    for (auto row = coordinate(point[down_] - behind); row <= coordinate(point[down_] + radius_); ++row) {
        const std::uint32_t* starts = &starts_[(row & (side_ - 1)) * side_];
        const auto add_run = [&](std::uint64_t from, std::uint64_t to) {
            runs_.emplace_back(by_cell_.data() + starts[from], starts[to] - starts[from]);
        };
        add_run(first, first < end ? end : side_);
        if (first >= end) add_run(0, end);
    }
    return runs_;
}

}  // namespace helipad::room
