#pragma once

#include <bitset>
#include <cstdint>

#include "core/math/vector.hpp"

namespace helipad {

// A coarse top-down bitmap of where some boxes are. It quickly rules out points that are near none of them.
class OccupancyGrid {
public:
    void clear() { cells_.reset(); }
    void add(const Bounds& box) {
        const std::uint64_t first_x = coordinate(box.min.x);
        const std::uint64_t first_z = coordinate(box.min.z);
        const std::uint64_t last_x = std::min(coordinate(box.max.x), first_x + side - 1);
        const std::uint64_t last_z = std::min(coordinate(box.max.z), first_z + side - 1);
        for (std::uint64_t z = first_z; z <= last_z; ++z)
            for (std::uint64_t x = first_x; x <= last_x; ++x) cells_[cell(x, z)] = true;
    }
    // Never false for a point in one of the boxes.
    [[nodiscard]] bool may_cover(Vec3 point) const { return cells_[cell(coordinate(point.x), coordinate(point.z))]; }

private:
    // The grid repeats, so distant places share cells.
    static constexpr std::uint64_t side = 256;

    static std::uint64_t coordinate(double metres) {
        constexpr double cell_size = 4;
        constexpr double farthest = 1e12;
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>((std::max(-farthest, std::min(metres, farthest)) + farthest) / cell_size));
    }

    static std::uint64_t cell(std::uint64_t x, std::uint64_t z) { return z % side * side + x % side; }

    std::bitset<side * side> cells_;
};

}  // namespace helipad
