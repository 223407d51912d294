#pragma once

#include <optional>

#include "server/geometry/facets.hpp"
#include "server/sim/capsule.hpp"

// A capsule's axis against triangles, in their own frame, where `up` is the world's.
namespace helipad::sim {

struct Segment {
    Vec3 from, to;

    [[nodiscard]] Bounds bounds() const { return merged({from, from}, {to, to}); }
};

// From either side. Where the axis pierces the facet, the distance is minus its shorter way out.
Gap gap_from(const Facet& facet, const Segment& axis, Vec3 up);
// From a hull as a solid, or from a mesh's nearest facet.
Gap gap_from(const Facets& facets, const Segment& axis, Vec3 up);
// How far along the segment it passes through the facet, from 0 to 1.
std::optional<double> crossing_of(const Facet& facet, const Segment& ray);

}  // namespace helipad::sim
