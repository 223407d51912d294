#include "core/math/spatial_index.hpp"

#include <bit>
#include <numeric>

namespace helipad {
namespace {

constexpr double level_growth = 4;
constexpr unsigned coordinate_bits = 21;

// Whatever lies beyond the numbered cells shares the outermost.
std::uint64_t grid_coordinate(double position, double cells_per_meter) {
    constexpr double count = 1U << coordinate_bits;
    const double cell = position * cells_per_meter + count / 2;
    return cell > 0 ? static_cast<std::uint32_t>(std::min(cell, count - 1)) : 0;
}

std::uint64_t grid_key(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    return x | y << coordinate_bits | z << (2 * coordinate_bits);
}

struct GridRange {
    std::uint64_t first, end;
    [[nodiscard]] std::uint64_t size() const { return end > first ? end - first : 0; }
};

}  // namespace

void SpatialIndex::rebuild(std::span<const Bounds> boxes) {
    for (Level& level : levels_) level.members.clear();
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
        const Vec3 size = boxes[index].max - boxes[index].min;
        const double longest = std::max({size.x, size.y, size.z});
        std::size_t level = 0;
        double fits = cell_size_;
        for (; longest > fits && level + 1 < levels_.size(); ++level) fits *= level_growth;
        levels_[level].members.push_back(index);
    }
    double cell_size = cell_size_;
    for (Level& level : levels_) {
        level.build(boxes, cell_size);
        cell_size *= level_growth;
    }
}

void SpatialIndex::find(const Bounds& region, std::vector<std::uint32_t>& found) const {
    for (const Level& level : levels_)
        if (!level.entries.empty()) level.find(region, found);
}

std::size_t SpatialIndex::Level::bucket_of(std::uint64_t cell) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return cell * golden_ratio >> static_cast<unsigned>(64 - bucket_bits);
}

// A counting sort by bucket.
void SpatialIndex::Level::build(std::span<const Bounds> boxes, double cell_size) {
    entries.resize(members.size());
    if (members.empty()) return;
    cells.resize(members.size());
    cells_per_meter = 1 / cell_size;
    bucket_bits = static_cast<int>(std::bit_width(members.size()));
    starts.assign((std::size_t{1} << static_cast<unsigned>(bucket_bits)) + 1, 0);
    corners = {boxes[members[0]].min, boxes[members[0]].min};
    largest = {};

    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto& [min, max] = boxes[members[i]];
        corners = merged(corners, {min, min});
        largest = {std::max(largest.x, max.x - min.x), std::max(largest.y, max.y - min.y),
                   std::max(largest.z, max.z - min.z)};
        cells[i] = grid_key(grid_coordinate(min.x, cells_per_meter), grid_coordinate(min.y, cells_per_meter),
                            grid_coordinate(min.z, cells_per_meter));
        ++starts[bucket_of(cells[i])];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::size_t i = members.size(); i-- > 0;)
        entries[--starts[bucket_of(cells[i])]] = {boxes[members[i]], cells[i], members[i]};
}

void SpatialIndex::Level::find(const Bounds& region, std::vector<std::uint32_t>& found) const {
    constexpr double rounding_margin = 1 + 1e-9;
    const auto range = [&](double Vec3::* axis) {
        const double from = std::max(region.min.*axis - largest.*axis * rounding_margin, corners.min.*axis);
        const double to = std::min(region.max.*axis, corners.max.*axis);
        return GridRange{grid_coordinate(from, cells_per_meter), grid_coordinate(to, cells_per_meter) + 1};
    };
    const GridRange xs = range(&Vec3::x);
    const GridRange ys = range(&Vec3::y);
    const GridRange zs = range(&Vec3::z);
    const std::uint64_t cell_count = xs.size() * ys.size() * zs.size();
    if (cell_count == 0) return;
    if (cell_count >= entries.size()) {
        for (const Entry& entry : entries)
            if (overlaps(entry.box, region)) found.push_back(entry.index);
        return;
    }
    const auto search = [&](std::uint64_t cell) {
        const std::size_t bucket = bucket_of(cell);
        for (std::uint32_t i = starts[bucket]; i < starts[bucket + 1]; ++i)
            if (entries[i].cell == cell && overlaps(entries[i].box, region)) found.push_back(entries[i].index);
    };
    for (std::uint64_t z = zs.first; z < zs.end; ++z)
        for (std::uint64_t y = ys.first; y < ys.end; ++y)
            for (std::uint64_t x = xs.first; x < xs.end; ++x) search(grid_key(x, y, z));
}

}  // namespace helipad
