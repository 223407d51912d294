#pragma once

#include <optional>

#include "core/math/facet_tree.hpp"

// The distance between two convex shapes of any kind, turned any way.
namespace helipad::sim {

// How far the edges of a rigid body's boxes and cylinders are rounded, which makes shallow contacts cheap to find.
inline constexpr double edge_rounding = 0.02;

// A mesh counts as its hull, unless one facet of it is meant.
struct Convex {
    const Shape* shape = nullptr;
    Pose pose;
    const Facet* facet = nullptr;
};

struct Separation {
    double distance = 0;  // negative where they overlap
    Vec3 normal;          // from the second shape towards the first
    Vec3 point;           // on the second
};

// Its furthest point along a unit vector.
Vec3 support_point(const Convex& convex, Vec3 direction);
// Nothing if they are further apart than `max_distance`, or if they overlap and have no volume between them.
std::optional<Separation> separation_of(const Convex& first, const Convex& second, double max_distance);

struct ConvexCastHit {
    double fraction = 0;  // of the travel
    Separation separation;
};

// Where the first, going by `travel`, comes within `tolerance` of the second. Nothing unless it is closing in on that.
std::optional<ConvexCastHit> cast_convex(const Convex& first, const Convex& second, Vec3 travel, double tolerance);

}  // namespace helipad::sim
