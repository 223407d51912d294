#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/pose.hpp"

namespace helipad {

// The handles are relative to the position. A 2D curve leaves z at zero.
struct CurvePoint {
    Vec3 position, in, out;
    bool operator==(const CurvePoint&) const = default;
};

struct Bezier {
    Bezier(const CurvePoint& from, const CurvePoint& to)
        : a(from.position), b(from.position + from.out), c(to.position + to.in), d(to.position) {}

    [[nodiscard]] Vec3 point(double t) const;
    [[nodiscard]] Vec3 direction(double t) const;

    Vec3 a, b, c, d;
};

// A chain of cubic Béziers, baked and sampled by distance as Godot 4's Curve2D does it.
class Curve {
public:
    // Where the curve doubles back on itself, its direction swings about `turn_axis`, which is up for a 3D curve.
    Curve(std::span<const CurvePoint> anchors, double bake_interval, Vec3 turn_axis = {0, 0, 1});

    [[nodiscard]] double length() const { return length_; }
    // Whether it ends where it starts.
    [[nodiscard]] bool closed() const { return closed_; }
    [[nodiscard]] std::vector<Vec3> baked_points() const;
    [[nodiscard]] std::span<const double> baked_distances() const { return distances_; }
    // Distances are clamped to the curve.
    [[nodiscard]] Vec3 position_at(double distance, bool cubic) const;
    // A unit vector, or zero where the curve has no direction.
    [[nodiscard]] Vec3 direction_at(double distance) const;

    // A point between baked point `index` and the next. Locate it once, then sample it several times.
    struct Location {
        std::size_t index = 0;
        double fraction = 0;
    };
    [[nodiscard]] Location locate(double distance) const;
    [[nodiscard]] Vec3 position_at(Location location, bool cubic) const;
    [[nodiscard]] Vec3 direction_at(Location location) const;
    // The index of the anchor before it, plus the Bézier parameter from there.
    [[nodiscard]] double parameter_at(Location location) const;
    // Points -Z along a 3D curve, without roll. A vertical stretch keeps the yaw of the stretch before it.
    [[nodiscard]] Quat rotation_at(Location location) const;

private:
    // A baked point is stored as a segment and a step. That takes a tenth of the memory, and evaluating it is no slower
    // than a cache miss.
    struct BakedPoint {
        std::uint32_t segment : 21;
        std::uint32_t step : 11;
    };

    [[nodiscard]] Vec3 baked_point(std::size_t index) const;
    [[nodiscard]] Vec3 baked_direction(std::size_t index) const;
    [[nodiscard]] double yaw_near(std::size_t index) const;
    [[nodiscard]] std::size_t bucket_at(double distance) const;
    void build_buckets();
    void find_vertical_borders();

    std::vector<Bezier> segments_;
    std::vector<BakedPoint> baked_;
    std::vector<std::size_t> vertical_borders_;  // the baked points that are next to a vertical one, and not vertical
    Vec3 turn_axis_;
    std::vector<double> distances_;
    // The curve is cut into buckets of equal length. This holds each bucket's first baked point, and then the end of
    // the last.
    std::vector<std::uint32_t> bucket_starts_;
    double buckets_per_unit_ = 0;
    double length_ = 0;
    bool closed_ = false;
};

// How many baked points the segment between two anchors adds to a curve: from 1 to 1,024.
std::size_t baked_point_count(const CurvePoint& from, const CurvePoint& to, double bake_interval);

}  // namespace helipad
