#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/spatial_index.hpp"

namespace helipad::room {

// Finds the boxes within one fixed radius of many points in turn. A search scans a few ranges of packed floats.
class InterestGrid {
public:
    struct Match {
        std::uint32_t item;
        float squared_distance;
    };

    explicit InterestGrid(double radius) : radius_(radius), large_index_(radius) {}

    void clear();
    void add(std::uint32_t item, const Bounds& box);
    void build();

    // Valid until the next call.
    std::span<const Match> search(Vec3 centre);

private:
    using Point = std::array<float, 3>;
    struct Entry {
        Point middle;
        Point half_size;
    };
    // Entries by axis, so that one instruction can work on all four.
    using Lanes = std::array<float, 4>;
    struct SimdBlock {
        std::array<Lanes, 3> middle, half_size;
    };

    [[nodiscard]] std::uint64_t coordinate(double metres) const;
    void choose_axes();
    void search_run(const Point& point, std::size_t first, std::size_t end);

    double radius_;

    // Small boxes go by their middle into a grid that repeats, along the two axes on which they spread most.
    std::vector<Entry> small_;
    std::vector<SimdBlock> by_cell_;
    std::vector<std::uint32_t> small_items_, items_by_cell_;
    std::vector<std::uint32_t> cells_;   // of `small_`
    std::vector<std::uint32_t> starts_;  // of each cell in `by_cell_`, and then their end
    std::size_t column_axis_ = 0, row_axis_ = 2;
    std::uint64_t side_ = 0;

    std::vector<std::uint32_t> large_items_;
    std::vector<Bounds> large_;
    SpatialIndex large_index_;

    std::vector<std::uint32_t> near_large_;
    std::vector<float> squared_distances_;
    std::vector<Match> matches_;
    std::size_t match_count_ = 0;
};

}  // namespace helipad::room
