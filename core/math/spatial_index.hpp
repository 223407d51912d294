#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vector.hpp"

namespace helipad {

// Finds the boxes that overlap a region. Building is linear in their number, and a search costs what lies near it,
// whatever the size of the world or of the boxes.
class SpatialIndex {
public:
    // `cell_size` is in metres; about the size of a typical search is best.
    explicit SpatialIndex(double cell_size) : cell_size_(cell_size) {}

    // Replaces the contents, reusing the memory.
    void rebuild(std::span<const Bounds> boxes);
    // Appends the positions in `boxes` of those that overlap `region`, each once, in a repeatable order.
    void find(const Bounds& region, std::vector<std::uint32_t>& found) const;

private:
    struct Entry {
        Bounds box;
        std::uint64_t cell = 0;
        std::uint32_t index = 0;
    };

    // A hashed grid of boxes no larger than its cells, each stored under the cell of its minimum corner.
    struct Level {
        void build(std::span<const Bounds> boxes, double cell_size);
        void find(const Bounds& region, std::vector<std::uint32_t>& found) const;
        [[nodiscard]] std::size_t bucket_of(std::uint64_t cell) const;

        std::vector<std::uint32_t> members;
        std::vector<std::uint64_t> cells;   // of the members
        std::vector<Entry> entries;         // by bucket
        std::vector<std::uint32_t> starts;  // of each bucket in `entries`, and then their end
        Bounds corners;                     // around the minimum corners
        Vec3 largest;                       // extent along each axis
        double cells_per_meter = 1;
        int bucket_bits = 1;
    };

    double cell_size_;
    std::array<Level, 12> levels_;  // each with cells four times as wide as the one before
};

}  // namespace helipad
