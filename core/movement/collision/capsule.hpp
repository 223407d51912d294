#pragma once

#include <optional>

#include "core/math/facet_tree.hpp"

// Distance and sweep tests of an upright capsule against one shape. They use doubles and keep no state.
namespace helipad::sim {

struct Capsule {
    Vec3 feet;
    double radius = 0;
    double height = 0;
};

inline Capsule sphere_at(Vec3 centre, double radius) {
    return {centre - up_axis * radius, radius, 2 * radius};
}

struct Gap {
    double distance = 0;   // negative where they overlap
    Vec3 normal;           // from the shape towards the capsule
    Vec3 point;            // on the shape
    Vec3 surface;          // the shape's own normal there; on an edge, that of the face that looks up most
    bool on_edge = false;  // of a facet
};

// A sweep passes a shape that it would enter by less than this, so that it does not catch on flush seams.
inline constexpr double sweep_tolerance = 1e-4;

struct SweepHit {
    double fraction = 0;  // of the motion
    Gap gap;
};

Bounds bounds_of(const Capsule& capsule);
Gap gap_between(const Capsule& capsule, const Shape& shape, const Pose& pose);
// Where the moving capsule first meets the shape. One that overlaps it already may move out, but no further in.
std::optional<SweepHit> sweep(const Capsule& capsule, Vec3 motion, const Shape& shape, const Pose& pose);

// Against one facet of a mesh at that pose.
Gap gap_between(const Capsule& capsule, const Facet& facet, const Pose& pose);
std::optional<SweepHit> sweep(const Capsule& capsule, Vec3 motion, const Facet& facet, const Pose& pose);

}  // namespace helipad::sim
