#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "server/geometry/shape.hpp"

namespace helipad::formats {

// What is solid within a box, as upright columns on a square grid. A column counts all that reaches into it.
class Heightfield {
public:
    // The free room above something solid.
    struct Gap {
        std::uint32_t column = 0;
        double floor = 0, ceiling = 0;
        bool standable = false;
    };

    // Ground whose normal has at least `least_up` of Y can be stood on.
    Heightfield(const Bounds& window, double cell, double least_up);

    void add_box(const Bounds& box, bool standable);
    // A convex mesh is filled, and another is only its surface.
    void add_mesh(const Mesh& mesh, const Pose& pose, bool convex, bool standable);

    // Those at least `height` high, by column and then from the bottom up. Each column starts with a bottomless one.
    [[nodiscard]] std::vector<Gap> gaps(double height);
    // The same with the tops of `ledges`, a field of the same window, which stop nothing from below.
    [[nodiscard]] std::vector<Gap> gaps(double height, Heightfield& ledges);

    [[nodiscard]] std::size_t columns() const { return spans_.size(); }
    // Those that share a side with it.
    [[nodiscard]] std::vector<std::uint32_t> beside(std::uint32_t column) const;
    [[nodiscard]] std::size_t most_beside() const { return depth_ == 1 ? 2 : 4; }
    [[nodiscard]] Vec3 middle_of(std::uint32_t column, double height) const;
    [[nodiscard]] double cell() const { return cell_; }

private:
    struct Span {
        double bottom = 0, top = 0;
        bool standable = false;
        void absorb(const Span& other);
    };

    template <typename Visit>
    void for_columns(const Bounds& box, const Visit& visit);
    void add_triangle(const std::array<Vec3, 3>& corners, bool standable, std::uint32_t solid);
    void add(std::uint32_t column, const Span& span, std::uint32_t solid);

    Bounds window_;
    double cell_, least_up_;
    std::uint32_t width_, depth_;
    std::vector<std::vector<Span>> spans_;
    std::vector<std::uint32_t> last_solid_;  // that each column's last span is of; 0 for a surface
    std::uint32_t solids_ = 0;
    std::size_t effort_ = 0;
};

}  // namespace helipad::formats
