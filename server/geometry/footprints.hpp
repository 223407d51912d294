#pragma once

#include <bitset>
#include <cstdint>

#include "server/geometry/vector.hpp"

namespace helipad {

// Remembers coarsely, as seen from above, where some boxes are: a quick way to rule out most of many other boxes.
class Footprints {
public:
    void clear() { cells_.reset(); }
    void add(const Bounds& box) {
        any_cell(box, [&](std::size_t cell) {
            cells_[cell] = true;
            return false;
        });
    }
    // Never false for a box that overlaps one of them.
    [[nodiscard]] bool may_overlap(const Bounds& box) const {
        return any_cell(box, [&](std::size_t cell) { return cells_[cell]; });
    }

private:
    // The grid repeats, so distant places share cells.
    static constexpr std::uint64_t side = 512;

    static std::uint64_t coordinate(double metres) {
        constexpr double cell_size = 4;
        constexpr double farthest = 1e12;
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>((std::clamp(metres, -farthest, farthest) + farthest) / cell_size));
    }

    template <typename Test>
    static bool any_cell(const Bounds& box, const Test& test) {
        const std::uint64_t first_x = coordinate(box.min.x);
        const std::uint64_t first_z = coordinate(box.min.z);
        const std::uint64_t last_x = std::min(coordinate(box.max.x), first_x + side - 1);
        const std::uint64_t last_z = std::min(coordinate(box.max.z), first_z + side - 1);
        for (std::uint64_t z = first_z; z <= last_z; ++z)
            for (std::uint64_t x = first_x; x <= last_x; ++x)
                if (test(z % side * side + x % side)) return true;
        return false;
    }

    std::bitset<side * side> cells_;
};

}  // namespace helipad
