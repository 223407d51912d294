#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/geometry/spatial_index.hpp"

namespace helipad::room {

// Finds the boxes within one fixed radius of many points in turn. A search is a few runs through packed floats.
class InterestGrid {
public:
    explicit InterestGrid(double radius) : radius_(radius), large_index_(radius) {}

    void clear();
    void add(std::uint32_t item, const Bounds& box);
    void build();

    // Calls `visit(item, squared_distance)` for each box within the radius.
    template <typename Visit>
    void search(Vec3 centre, const Visit& visit) {
        const Point point = to_point(centre);
        const auto limit = static_cast<float>(radius_ * radius_);
        for (const std::span<const Entry> run : runs_near(centre)) {
            for (const Entry& entry : run) {
                float squared = 0;
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    const float gap = std::clamp(point[axis], entry.min[axis], entry.max[axis]) - point[axis];
                    squared += gap * gap;
                }
                if (squared <= limit) visit(entry.item, squared);
            }
        }
    }

private:
    using Point = std::array<float, 3>;
    struct Entry {
        Point min, max;
        std::uint32_t item;
    };

    static Point to_point(Vec3 v) {
        return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    }
    [[nodiscard]] std::uint64_t coordinate(double metres) const;
    void choose_axes();
    const std::vector<std::span<const Entry>>& runs_near(Vec3 centre);

    double radius_;

    // Small boxes go by their least corner into a grid that repeats, along the two axes on which they spread most.
    std::vector<Entry> small_, by_cell_;
    std::vector<std::uint32_t> cells_;   // of `small_`
    std::vector<std::uint32_t> starts_;  // of each cell in `by_cell_`, and then their end
    std::size_t across_ = 0, down_ = 2;
    std::uint64_t side_ = 0;

    std::vector<Entry> large_;
    std::vector<Bounds> large_boxes_;
    SpatialIndex large_index_;

    std::vector<std::uint32_t> found_;
    std::vector<std::span<const Entry>> runs_;
};

}  // namespace helipad::room
