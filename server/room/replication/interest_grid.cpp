#include "server/room/replication/interest_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace helipad::room {
namespace {

constexpr double cells_per_radius = 3;
// More than a search spans, so that it meets no cell twice.
constexpr std::uint64_t min_grid_side = 16;
constexpr std::size_t lanes = 4;
constexpr double small_half_size = 0.1;  // of the radius, at most

std::array<float, 3> to_floats(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace

void InterestGrid::clear() {
    small_.clear();
    small_items_.clear();
    large_.clear();
    large_items_.clear();
}

void InterestGrid::add(std::uint32_t item, const Bounds& box) {
    const Vec3 half = (box.max - box.min) * 0.5;
    if (std::max({half.x, half.y, half.z}) <= radius_ * small_half_size) {
        small_.push_back({to_floats(box.min + half), to_floats(half)});
        small_items_.push_back(item);
    } else {
        large_.push_back(box);
        large_items_.push_back(item);
    }
}

std::uint64_t InterestGrid::coordinate(double metres) const {
    constexpr double farthest = 1e12;
    const double cell = std::max(-farthest, std::min(metres * (cells_per_radius / radius_), farthest));
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cell + farthest));
}

void InterestGrid::choose_axes() {
    std::array<float, 3> spread{};
    for (const Entry& entry : small_)
        for (std::size_t axis = 0; axis < 3; ++axis)
            spread[axis] += std::abs(entry.middle[axis] - small_[0].middle[axis]);
    const auto flattest = static_cast<std::size_t>(std::ranges::min_element(spread) - spread.begin());
    column_axis_ = (flattest + 1) % 3;
    row_axis_ = (flattest + 2) % 3;
}

// A counting sort by cell.
void InterestGrid::build() {
    large_index_.rebuild(large_);
    choose_axes();
    side_ = std::max(min_grid_side, std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(small_.size()))));
    starts_.assign(side_ * side_ + 1, 0);
    cells_.clear();
    for (const Entry& entry : small_) {
        const std::uint64_t row = coordinate(entry.middle[row_axis_]) & (side_ - 1);
        ++starts_[cells_.emplace_back(row * side_ + (coordinate(entry.middle[column_axis_]) & (side_ - 1)))];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    by_cell_.resize(small_.size() / lanes + 1);
    squared_distances_.resize(by_cell_.size() * lanes);
    items_by_cell_.resize(small_.size());
    for (std::size_t i = 0; i < small_.size(); ++i) {
        const std::uint32_t place = --starts_[cells_[i]];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            by_cell_[place / lanes].middle[axis][place % lanes] = small_[i].middle[axis];
            by_cell_[place / lanes].half_size[axis][place % lanes] = small_[i].half_size[axis];
        }
        items_by_cell_[place] = small_items_[i];
    }
    matches_.resize(small_.size() + large_.size());
}

// Without a branch, since half of the entries are in range and the processor could not guess which.
void InterestGrid::search_run(const Point& point, std::size_t first, std::size_t end) {
    const Point from = point;
    const std::span blocks(by_cell_.data() + first / lanes, by_cell_.data() + (end + lanes - 1) / lanes);
    float* out = squared_distances_.data();
#pragma clang loop vectorize(disable)  // it would work across blocks, and so undo their layout
    for (const SimdBlock& block : blocks) {
        Lanes sums{};
#pragma unroll
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const float gap = std::abs(from[axis] - block.middle[axis][lane]) - block.half_size[axis][lane];
                const float outside = std::max(gap, 0.0F);
                sums[lane] += outside * outside;
            }
        }
        out = std::ranges::copy(sums, out).out;
    }

    const auto limit = static_cast<float>(radius_ * radius_);
    std::size_t found = match_count_;
    for (std::size_t i = first; i < end; ++i) {
        const Match match{items_by_cell_[i], squared_distances_[i - first + first % lanes]};
        matches_[found] = match;
        found += static_cast<std::size_t>(match.squared_distance <= limit);
    }
    match_count_ = found;
}

std::span<const InterestGrid::Match> InterestGrid::search(Vec3 centre) {
    match_count_ = 0;
    near_large_.clear();
    large_index_.find(expanded({centre, centre}, radius_), near_large_);
    for (const std::uint32_t index : near_large_) {
        const double gap = distance(large_[index], centre);
        if (gap <= radius_) matches_[match_count_++] = {large_items_[index], static_cast<float>(gap * gap)};
    }

    const Point point = to_floats(centre);
    const double reach = radius_ * (1 + small_half_size);
    const std::uint64_t first = coordinate(point[column_axis_] - reach) & (side_ - 1);
    const std::uint64_t end = (coordinate(point[column_axis_] + reach) & (side_ - 1)) + 1;
    const std::uint64_t last_row = coordinate(point[row_axis_] + reach);
    for (std::uint64_t row = coordinate(point[row_axis_] - reach); row <= last_row; ++row) {
        const std::uint32_t* starts = &starts_[(row & (side_ - 1)) * side_];
        search_run(point, starts[first], starts[first < end ? end : side_]);
        if (first >= end) search_run(point, starts[0], starts[end]);
    }
    return {matches_.data(), match_count_};
}

}  // namespace helipad::room
