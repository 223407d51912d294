#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/geometry/vector.hpp"

namespace helipad {

// Finds boxes by place. Building is linear in their number, and a search costs what lies near it, whatever the
// size of the world or of the boxes.
class SpatialIndex {
public:
    // `cell_size` is in metres; about the size of a typical search is best.
    explicit SpatialIndex(double cell_size) : cell_size_(cell_size) {}

    // Replaces the contents, reusing the memory.
    void rebuild(std::span<const Bounds> boxes);
    // Appends the positions in `boxes` of those that overlap `region`, each once, in a repeatable order.
    void find(const Bounds& region, std::vector<std::uint32_t>& found) const;

private:
    double cell_size_;
};

}  // namespace helipad
