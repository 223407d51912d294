#include <algorithm>

#include "client_sample/terminal/map.hpp"

namespace helipad::terminal {
namespace {

constexpr double nearest_scale = 0.5;
constexpr int max_zoom_steps = 4;

int whole_part(double value) {
    constexpr double far_outside = 1e6;
    return std::isnan(value) ? -1 : static_cast<int>(std::floor(std::clamp(value, -far_outside, far_outside)));
}

}  // namespace

// The corner keeps to a grid, so that what stands still does not shimmer as the view moves.
Viewport::Viewport(Vec3 centre, double metres_per_column, int columns, int rows)
    : scale_(metres_per_column),
      columns_(std::max(columns, 0)),
      rows_(std::max(rows, 0)),
      corner_{(std::round(centre.x / scale_) - std::floor(columns_ / 2.0) - 0.5) * scale_, 0,
              (std::round(centre.z / (2 * scale_)) - std::floor(rows_ / 2.0) - 0.5) * 2 * scale_} {}

Spot Viewport::spot_of(Vec3 position) const {
    return {whole_part((position.x - corner_.x) / scale_), whole_part((position.z - corner_.z) / (2 * scale_))};
}

Vec3 Viewport::position_of_pixel(int x, int y) const {
    return corner_ + Vec3{x + 0.5, 0, y + 0.5} * scale_;
}

Bounds Viewport::area() const {
    return {corner_, corner_ + Vec3{1.0 * columns_, 0, 2.0 * rows_} * scale_};
}

void Zoom::follow(const Situation& situation) {
    const double height = situation.below ? situation.clearance() : std::abs(situation.altitude);
    const double wanted = situation.seated() ? std::min(1 + 1.4 * std::log2(1 + height / 3), 6.0) : 0;
    // More than half a step, so that hovering between two scales does not flicker.
    if (std::abs(wanted - for_height_) > 0.8) for_height_ = static_cast<int>(std::lround(wanted));
}

void Zoom::change(int steps_out) {
    by_hand_ = std::clamp(by_hand_ + steps_out, -max_zoom_steps, max_zoom_steps);
}

double Zoom::metres_per_column() const {
    return nearest_scale * std::exp2((for_height_ + by_hand_) / 2.0);
}

}  // namespace helipad::terminal
