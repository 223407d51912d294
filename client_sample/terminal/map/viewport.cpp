#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "client_sample/terminal/map/map.hpp"

namespace helipad::terminal {
namespace {

constexpr int max_zoom_steps = 4;

int floor_to_int(double value) {
    constexpr double far_outside = 1e6;
    return std::isnan(value) ? -1 : static_cast<int>(std::floor(std::clamp(value, -far_outside, far_outside)));
}

Pose frame_facing(const Plane& wall) {
    return {wall.origin, yaw_rotation(wall.yaw) * rotation_from_vector({std::numbers::pi / 2, 0, 0})};
}

}  // namespace

Viewport::Viewport(Vec3 centre, double metres_per_column, int columns, int rows, const std::optional<Plane>& wall)
    : scale_(metres_per_column),
      columns_(std::max(columns, 0)),
      rows_(std::max(rows, 0)),
      side_view_(wall.has_value()),
      to_world_(wall ? frame_facing(*wall) : Pose{}),
      to_map_(inverse(to_world_)) {
    // The corner keeps to a grid, so that what stands still does not shimmer as the view moves. From the side, its
    // pixels lie between round numbers, where floors are.
    const Vec3 middle = to_map_ * centre;
    const double shift = side_view_ ? 0 : 0.5;
    corner_ = {(std::round(middle.x / scale_) - std::floor(columns_ / 2.0) - shift) * scale_, 0,
               (std::round(middle.z / (2 * scale_)) - std::floor(rows_ / 2.0) - shift) * 2 * scale_};
}

Vec3 Viewport::pixel_of(Vec3 position) const {
    const Vec3 offset = to_map_ * position - corner_;
    return {offset.x / scale_, offset.y, offset.z / scale_};
}

ScreenPos Viewport::screen_pos_of(Vec3 position) const {
    const Vec3 pixel = pixel_of(position);
    return {floor_to_int(pixel.x), floor_to_int(pixel.z / 2)};
}

Vec3 Viewport::position_of_pixel(int x, int y) const {
    return to_world_ * (corner_ + Vec3{x + 0.5, 0, y + 0.5} * scale_);
}

Bounds Viewport::area() const {
    constexpr double backdrop = 8;
    constexpr double no_limit = std::numeric_limits<double>::infinity();
    const Vec3 size{columns_ * scale_, 2 * backdrop, 2 * rows_ * scale_};
    if (side_view_) return bounds_of({.size = size}, to_world_ * Pose{corner_ + horizontal(size) / 2, {}});
    return {corner_ - Vec3{0, no_limit, 0}, corner_ + Vec3{size.x, no_limit, size.z}};
}

void Zoom::update(const PlayerContext& context) {
    // A character is about two rows tall, and a round number of pixels make a metre.
    if (context.side_view)
        base_scale_ = std::exp2(std::round(std::log2(std::max(context.self.shape.height, 0.01) / 5)));
    const double height = context.below ? context.clearance() : std::abs(context.altitude);
    const double wanted = context.seated() ? std::min(1 + 1.4 * std::log2(1 + height / 3), 6.0) : 0;
    // More than half a step, so that hovering between two scales does not flicker.
    if (std::abs(wanted - height_steps_) > 0.8) height_steps_ = static_cast<int>(std::lround(wanted));
}

void Zoom::change(int steps_out) {
    manual_steps_ = std::clamp(manual_steps_ + steps_out, -max_zoom_steps, max_zoom_steps);
}

double Zoom::metres_per_column() const {
    return base_scale_ * std::exp2((height_steps_ + manual_steps_) / 2.0);
}

}  // namespace helipad::terminal
