#pragma once

#include <optional>

#include "client_sample/terminal/picture.hpp"
#include "client_sample/terminal/survey.hpp"

namespace helipad::terminal {

// Which part of the world a picture shows, from above and with north up. A row is as tall as two columns are wide.
class Viewport {
public:
    Viewport(Vec3 centre, double metres_per_column, int columns, int rows);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] double metres_per_column() const { return scale_; }
    // Perhaps outside the picture.
    [[nodiscard]] Spot spot_of(Vec3 position) const;
    // The centre of a square pixel, of which each character has two, one above the other.
    [[nodiscard]] Vec3 position_of_pixel(int x, int y) const;
    [[nodiscard]] Bounds area() const;

private:
    double scale_;
    int columns_, rows_;
    Vec3 corner_;
};

// The map's scale: wider the higher one flies, in steps, and as the player asks.
class Zoom {
public:
    void follow(const Situation& situation);
    void change(int steps_out);
    [[nodiscard]] double metres_per_column() const;

private:
    int for_height_ = 0;
    int by_hand_ = 0;
};

// Shapes, tiles and paths, lighter the higher they are.
Picture draw_ground(const Situation& situation, const Viewport& viewport);

// Players, mobs, names, a pilot's mark, and arrows to what is out of sight.
void draw_markers(Picture& picture, const Situation& situation, const Viewport& viewport, std::optional<Vec3> mark);

}  // namespace helipad::terminal
