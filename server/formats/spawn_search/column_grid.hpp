#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/math/shape.hpp"

namespace helipad::formats {

// What is solid within a box, as upright columns on a square grid. A column counts all that reaches into it.
class ColumnGrid {
public:
    // The free space above something solid.
    struct OpenSpan {
        std::uint32_t column = 0;
        double floor = 0, ceiling = 0;
        bool standable = false;
    };

    // Ground whose normal has a Y of at least `min_normal_y` can be stood on.
    ColumnGrid(const Bounds& window, double cell, double min_normal_y);

    void add_box(const Bounds& box, bool standable);
    // A convex mesh is filled, and another is only its surface.
    void add_mesh(const Mesh& mesh, const Pose& pose, bool convex, bool standable);

    // The open spans that are at least `height` high, by column and then from the bottom up. Each column starts with a
    // bottomless one.
    [[nodiscard]] std::vector<OpenSpan> open_spans(double height);
    // Also includes the surfaces of `one_way_tops`, a grid of the same window whose solids can be passed from below.
    [[nodiscard]] std::vector<OpenSpan> open_spans(double height, ColumnGrid& one_way_tops);

    [[nodiscard]] std::size_t columns() const { return spans_.size(); }
    // The columns that share a side with it.
    [[nodiscard]] std::vector<std::uint32_t> neighbours(std::uint32_t column) const;
    [[nodiscard]] std::size_t max_neighbours() const { return depth_ == 1 ? 2 : 4; }
    [[nodiscard]] Vec3 column_centre(std::uint32_t column, double height) const;
    [[nodiscard]] double cell_size() const { return cell_size_; }

private:
    struct SolidSpan {
        double bottom = 0, top = 0;
        bool standable = false;
        void merge(const SolidSpan& other);
    };

    template <typename Visit>
    void for_each_column(const Bounds& box, const Visit& visit);
    void add_triangle(const std::array<Vec3, 3>& corners, bool standable, std::uint32_t solid);
    void add(std::uint32_t column, const SolidSpan& span, std::uint32_t solid);

    Bounds window_;
    double cell_size_, min_normal_y_;
    std::uint32_t width_, depth_;
    std::vector<std::vector<SolidSpan>> spans_;
    std::vector<std::uint32_t> last_solid_;  // the solid of each column's last span; 0 for a surface
    std::uint32_t solids_ = 0;
    std::size_t column_visits_ = 0;
};

}  // namespace helipad::formats
