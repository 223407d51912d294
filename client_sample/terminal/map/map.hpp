#pragma once

#include <optional>

#include "client_sample/terminal/common/canvas.hpp"
#include "client_sample/terminal/query/scene_queries.hpp"

namespace helipad::terminal {

// Which part of the world a canvas shows, from above with north up, or else facing a wall. A row is as tall as two
// columns are wide.
class Viewport {
public:
    Viewport(Vec3 centre, double metres_per_column, int columns, int rows, const std::optional<Plane>& wall = {});

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] double metres_per_column() const { return scale_; }
    // Perhaps outside the canvas.
    [[nodiscard]] ScreenPos screen_pos_of(Vec3 position) const;
    // The centre of a square pixel, of which each character has two, one above the other.
    [[nodiscard]] Vec3 position_of_pixel(int x, int y) const;
    // Infinite towards the viewer from above, and a few metres deep from the side.
    [[nodiscard]] Bounds area() const;

    [[nodiscard]] bool is_side_view() const { return side_view_; }
    // From the world to the map's frame, in which x runs to the right, z down the canvas, and y towards the viewer.
    [[nodiscard]] const Pose& to_map() const { return to_map_; }
    [[nodiscard]] Vec3 towards_viewer() const { return to_world_.rotation * up_axis; }
    // In the map's frame, but with x and z in pixels from the top left.
    [[nodiscard]] Vec3 pixel_of(Vec3 position) const;
    // Moved along the line of sight to where the map's y is zero.
    [[nodiscard]] Vec3 project(Vec3 position) const { return to_world_ * horizontal(to_map_ * position); }

private:
    double scale_;
    int columns_, rows_;
    bool side_view_;
    Pose to_world_, to_map_;
    Vec3 corner_;
};

// The map's scale: wider the higher one flies, in steps, and as the player asks.
class Zoom {
public:
    void update(const PlayerContext& context);
    void change(int steps_out);
    [[nodiscard]] double metres_per_column() const;

private:
    double base_scale_ = 0.5;
    int height_steps_ = 0;
    int manual_steps_ = 0;
};

// Shapes, tiles and paths, lighter the higher they are.
Canvas draw_top_view(const PlayerContext& context, const Viewport& viewport);

// The same for a side-scroller: what its plane cuts through, and dimly what lies behind.
Canvas draw_side_view(const PlayerContext& context, const Viewport& viewport);

// Players, mobs, names, the autopilot's target, and arrows to what is out of sight.
void draw_markers(Canvas& canvas, const PlayerContext& context, const Viewport& viewport, std::optional<Vec3> target);

}  // namespace helipad::terminal
