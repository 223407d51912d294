#include "server/geometry/curve.hpp"

#include <algorithm>

namespace helipad {
namespace {

constexpr int max_bake_depth = 10;

// Godot's is_equal_approx.
bool nearly_equal(Vec3 a, Vec3 b) {
    const auto near = [](double x, double y) { return std::abs(x - y) < std::max(1e-5, 1e-5 * std::abs(x)); };
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z);
}

bool is_vertical(Vec3 direction) {
    return direction.x * direction.x + direction.z * direction.z < 1e-12;
}

struct Bezier {
    Bezier(const Anchor& from, const Anchor& to)
        : a(from.position), b(from.position + from.out), c(to.position + to.in), d(to.position) {}

    [[nodiscard]] Vec3 point(double t) const {
        const double s = 1 - t;
        return a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t);
    }

    // The derivative vanishes at an end without a handle, so the next control point stands in for it.
    [[nodiscard]] Vec3 direction(double t) const {
        if (t == 0 && nearly_equal(b, a)) return normalized((nearly_equal(b, c) ? d : c) - a);
        if (t == 1 && nearly_equal(c, d)) return normalized(d - (nearly_equal(c, b) ? a : b));
        if (nearly_equal(b, d) && nearly_equal(c, a)) return normalized(d - a);
        const double s = 1 - t;
        return normalized((b - a) * (3 * s * s) + (c - b) * (6 * s * t) + (d - c) * (3 * t * t));
    }

    // Halves the range until its chord fits the interval, and visits the end of each piece in order.
    template <typename Visit>
    void bake(double interval, const Visit& visit, double from = 0, double to = 1, int depth = 0) const {
        if (depth == max_bake_depth || distance(point(from), point(to)) <= interval) return visit(to);
        const double middle = (from + to) / 2;
        bake(interval, visit, from, middle, depth + 1);
        bake(interval, visit, middle, to, depth + 1);
    }

    Vec3 a, b, c, d;
};

Vec3 catmull_rom(Vec3 p0, Vec3 p1, Vec3 p2, Vec3 p3, double f) {
    const Vec3 linear = p2 - p0;
    const Vec3 square = p0 * 2 - p1 * 5 + p2 * 4 - p3;
    const Vec3 cube = (p1 - p2) * 3 + p3 - p0;
    return p1 + (linear + (square + cube * f) * f) * (f / 2);
}

}  // namespace

Curve::Curve(std::span<const Anchor> anchors, double bake_interval, Vec3 turn_axis) {
    if (anchors.empty()) return;
    points_.push_back(anchors[0].position);
    distances_.push_back(0);
    headings_.push_back({.direction = anchors.size() > 1 ? Bezier(anchors[0], anchors[1]).direction(0) : Vec3{}});
    for (std::size_t i = 1; i < anchors.size(); ++i) {
        const Bezier segment(anchors[i - 1], anchors[i]);
        segment.bake(bake_interval, [&](double t) {
            const Vec3 point = segment.point(t);
            distances_.push_back(distances_.back() + distance(points_.back(), point));
            points_.push_back(point);
            headings_.push_back({.direction = segment.direction(t)});
        });
    }
    closed_ = nearly_equal(points_.front(), points_.back());
    measure_turns(turn_axis);
    measure_yaws();
}

void Curve::measure_turns(Vec3 turn_axis) {
    constexpr double parallel = 1e-12;
    for (std::size_t i = 0; i + 1 < headings_.size(); ++i) {
        const Vec3 from = headings_[i].direction;
        const Vec3 to = headings_[i + 1].direction;
        const Vec3 axis = cross(from, to);
        const double sine = helipad::length(axis);
        if (sine > parallel) {
            headings_[i].side = normalized(cross(axis, from));
            headings_[i].angle = std::atan2(sine, dot(from, to));
        } else if (dot(from, to) < 0) {
            // The sign of a zero picks the way round, as it does in Godot's atan2.
            const Vec3 side = cross(turn_axis, from) * std::copysign(1.0, axis.z);
            headings_[i].side = helipad::length(side) > parallel ? normalized(side) : forward_axis;
            headings_[i].angle = std::atan2(0.0, -1.0);
        }
    }
}

void Curve::measure_yaws() {
    const auto yaw_along = [](const Heading& heading) {
        return std::atan2(-heading.direction.x, -heading.direction.z);
    };
    const auto first = std::ranges::find_if_not(headings_, is_vertical, &Heading::direction);
    double yaw = first == headings_.end() ? 0 : yaw_along(*first);
    for (Heading& heading : headings_) {
        if (!is_vertical(heading.direction)) yaw = yaw_along(heading);
        heading.yaw = yaw;
    }
}

Curve::Spot Curve::spot_at(double distance) const {
    constexpr double float_epsilon = 1.1920929e-7;
    if (points_.size() < 2) return {};
    distance = std::clamp(distance, 0.0, length());
    const auto end = std::lower_bound(distances_.begin() + 1, distances_.end() - 1, distance);
    const double start = *(end - 1);
    const double piece = *end - start;
    return {static_cast<std::size_t>(end - distances_.begin()) - 1,
            piece < float_epsilon ? 0.5 : (distance - start) / piece};
}

Vec3 Curve::position_at(double distance, bool cubic) const {
    return position_at(spot_at(distance), cubic);
}

Vec3 Curve::direction_at(double distance) const {
    return direction_at(spot_at(distance));
}

Vec3 Curve::position_at(Spot spot, bool cubic) const {
    if (points_.size() < 2) return points_.empty() ? Vec3{} : points_[0];
    const std::size_t i = spot.index;
    if (!cubic) return lerp(points_[i], points_[i + 1], spot.fraction);
    return catmull_rom(points_[i == 0 ? 0 : i - 1], points_[i], points_[i + 1],
                       points_[std::min(i + 2, points_.size() - 1)], spot.fraction);
}

Vec3 Curve::direction_at(Spot spot) const {
    if (points_.size() < 2) return {};
    const Heading& from = headings_[spot.index];
    // Without an angle the two are alike, or one is zero.
    if (from.angle == 0) return normalized(lerp(from.direction, headings_[spot.index + 1].direction, spot.fraction));
    const double angle = from.angle * spot.fraction;
    return from.direction * std::cos(angle) + from.side * std::sin(angle);
}

Quat Curve::rotation_at(Spot spot) const {
    if (points_.size() < 2) return {};
    const Vec3 ahead = direction_at(spot);
    const double yaw = is_vertical(ahead) ? headings_[spot.index].yaw : std::atan2(-ahead.x, -ahead.z);
    return yaw_rotation(yaw, std::atan2(ahead.y, std::sqrt(ahead.x * ahead.x + ahead.z * ahead.z)));
}

std::size_t baked_point_count(const Anchor& from, const Anchor& to, double bake_interval) {
    std::size_t count = 0;
    Bezier(from, to).bake(bake_interval, [&](double) { ++count; });
    return count;
}

}  // namespace helipad
