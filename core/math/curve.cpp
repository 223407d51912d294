#include "core/math/curve.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

namespace helipad {
namespace {

constexpr std::uint32_t max_bake_steps = 1024;  // the most pieces that a segment is baked into

// Godot's is_equal_approx.
bool nearly_equal(Vec3 a, Vec3 b) {
    const auto near = [](double x, double y) { return std::abs(x - y) < std::max(1e-5, 1e-5 * std::abs(x)); };
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z);
}

bool is_vertical(Vec3 direction) {
    return direction.x * direction.x + direction.z * direction.z < 1e-12;
}

// Halves the range of steps until its chord fits the interval, and visits the end of each piece in order.
template <typename Visit>
void bake(const Bezier& segment, double interval, const Visit& visit, Vec3 start, Vec3 end, std::uint32_t from = 0,
          std::uint32_t to = max_bake_steps) {
    if (to - from == 1 || distance(start, end) <= interval) return visit(to, end);
    const std::uint32_t half = (from + to) / 2;
    const Vec3 middle = segment.point(half / double{max_bake_steps});
    bake(segment, interval, visit, start, middle, from, half);
    bake(segment, interval, visit, middle, end, half, to);
}

double yaw_along(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z);
}

Vec3 catmull_rom(Vec3 p0, Vec3 p1, Vec3 p2, Vec3 p3, double f) {
    const Vec3 linear = p2 - p0;
    const Vec3 square = p0 * 2 - p1 * 5 + p2 * 4 - p3;
    const Vec3 cube = (p1 - p2) * 3 + p3 - p0;
    return p1 + (linear + (square + cube * f) * f) * (f / 2);
}

}  // namespace

Vec3 Bezier::point(double t) const {
    const double s = 1 - t;
    return a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t);
}

// The derivative vanishes at an end without a handle, so the next control point stands in for it.
Vec3 Bezier::direction(double t) const {
    if (t == 0 && nearly_equal(b, a)) return normalized((nearly_equal(b, c) ? d : c) - a);
    if (t == 1 && nearly_equal(c, d)) return normalized(d - (nearly_equal(c, b) ? a : b));
    if (nearly_equal(b, d) && nearly_equal(c, a)) return normalized(d - a);
    const double s = 1 - t;
    return normalized((b - a) * (3 * s * s) + (c - b) * (6 * s * t) + (d - c) * (3 * t * t));
}

Curve::Curve(std::span<const CurvePoint> anchors, double bake_interval, Vec3 turn_axis) : turn_axis_(turn_axis) {
    if (anchors.empty()) return;
    Vec3 last = anchors[0].position;
    baked_.push_back({0, 0});
    distances_.push_back(0);
    for (std::uint32_t i = 0; i + 1 < anchors.size(); ++i) {
        const Bezier& segment = segments_.emplace_back(anchors[i], anchors[i + 1]);
        const auto add = [&](std::uint32_t step, Vec3 point) {
            distances_.push_back(distances_.back() + distance(std::exchange(last, point), point));
            baked_.push_back({i, step});
        };
        bake(segment, bake_interval, add, segment.a, segment.d);
    }
    if (segments_.empty()) segments_.emplace_back(anchors[0], anchors[0]);
    baked_.shrink_to_fit();
    distances_.shrink_to_fit();
    length_ = distances_.back();
    build_buckets();
    closed_ = nearly_equal(anchors[0].position, last);
    if (turn_axis == up_axis) find_vertical_borders();
}

std::size_t Curve::bucket_at(double distance) const {
    const auto last = static_cast<double>(bucket_starts_.size() - 2);
    return static_cast<std::size_t>(std::min(last, distance * buckets_per_unit_));
}

void Curve::build_buckets() {
    constexpr std::size_t points_per_bucket = 8;
    const std::size_t buckets = 1 + distances_.size() / points_per_bucket;
    buckets_per_unit_ = static_cast<double>(buckets) / length_;
    bucket_starts_.resize(buckets + 1);
    for (const double distance : distances_) ++bucket_starts_[bucket_at(distance) + 1];
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
}

Vec3 Curve::baked_point(std::size_t index) const {
    return segments_[baked_[index].segment].point(baked_[index].step / double{max_bake_steps});
}

Vec3 Curve::baked_direction(std::size_t index) const {
    return segments_[baked_[index].segment].direction(baked_[index].step / double{max_bake_steps});
}

std::vector<Vec3> Curve::baked_points() const {
    std::vector<Vec3> points(baked_.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = baked_point(i);
    return points;
}

void Curve::find_vertical_borders() {
    bool was_vertical = is_vertical(baked_direction(0));
    for (std::size_t i = 1; i < baked_.size(); ++i) {
        const bool vertical = is_vertical(baked_direction(i));
        if (std::exchange(was_vertical, vertical) != vertical) vertical_borders_.push_back(vertical ? i - 1 : i);
    }
}

// The yaw of the last baked point up to here that is not vertical, or else of the first one after.
double Curve::yaw_near(std::size_t index) const {
    if (const Vec3 direction = baked_direction(index); !is_vertical(direction)) return yaw_along(direction);
    if (vertical_borders_.empty()) return 0;
    const auto after = std::ranges::upper_bound(vertical_borders_, index);
    return yaw_along(baked_direction(after == vertical_borders_.begin() ? *after : *(after - 1)));
}

Curve::Location Curve::locate(double distance) const {
    constexpr double float_epsilon = 1.1920929e-7;
    if (baked_.size() < 2) return {};
    distance = std::clamp(distance, 0.0, length());
    const std::size_t bucket = bucket_at(distance);
    const auto end = std::clamp(std::lower_bound(distances_.begin() + bucket_starts_[bucket],
                                                 distances_.begin() + bucket_starts_[bucket + 1], distance),
                                distances_.begin() + 1, distances_.end() - 1);
    const double start = *(end - 1);
    const double piece = *end - start;
    return {static_cast<std::size_t>(end - distances_.begin()) - 1,
            piece < float_epsilon ? 0.5 : (distance - start) / piece};
}

Vec3 Curve::position_at(double distance, bool cubic) const {
    return position_at(locate(distance), cubic);
}

Vec3 Curve::direction_at(double distance) const {
    return direction_at(locate(distance));
}

Vec3 Curve::position_at(Location location, bool cubic) const {
    if (baked_.size() < 2) return baked_.empty() ? Vec3{} : baked_point(0);
    const std::size_t i = location.index;
    if (!cubic) return lerp(baked_point(i), baked_point(i + 1), location.fraction);
    return catmull_rom(baked_point(i == 0 ? 0 : i - 1), baked_point(i), baked_point(i + 1),
                       baked_point(std::min(i + 2, baked_.size() - 1)), location.fraction);
}

// It turns steadily from one baked point's direction to the next one's.
Vec3 Curve::direction_at(Location location) const {
    constexpr double parallel = 1e-12;
    if (baked_.size() < 2) return {};
    const Vec3 from = baked_direction(location.index);
    const Vec3 to = baked_direction(location.index + 1);
    const auto turned = [&](Vec3 side, double angle) {
        return from * std::cos(angle * location.fraction) + side * std::sin(angle * location.fraction);
    };
    const Vec3 axis = cross(from, to);
    if (const double sine = helipad::length(axis); sine > parallel) {
        return turned(normalized(cross(axis, from)), std::atan2(sine, dot(from, to)));
    }
    // The two are alike, or one is zero.
    if (dot(from, to) >= 0) return normalized(lerp(from, to, location.fraction));
    // The sign of a zero picks the way round, as it does in Godot's atan2.
    const Vec3 side = cross(turn_axis_, from) * std::copysign(1.0, axis.z);
    return turned(helipad::length(side) > parallel ? normalized(side) : forward_axis, std::numbers::pi);
}

double Curve::parameter_at(Location location) const {
    if (baked_.size() < 2) return 0;
    const auto of = [&](std::size_t i) { return baked_[i].segment + baked_[i].step / double{max_bake_steps}; };
    return std::lerp(of(location.index), of(location.index + 1), location.fraction);
}

Quat Curve::rotation_at(Location location) const {
    if (baked_.size() < 2) return {};
    const Vec3 ahead = direction_at(location);
    const double yaw = is_vertical(ahead) ? yaw_near(location.index) : yaw_along(ahead);
    return yaw_rotation(yaw, std::atan2(ahead.y, std::sqrt(ahead.x * ahead.x + ahead.z * ahead.z)));
}

std::size_t baked_point_count(const CurvePoint& from, const CurvePoint& to, double bake_interval) {
    std::size_t count = 0;
    bake(Bezier(from, to), bake_interval, [&](std::uint32_t, Vec3) { ++count; }, from.position, to.position);
    return count;
}

}  // namespace helipad
