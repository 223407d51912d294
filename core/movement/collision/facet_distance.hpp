#pragma once

#include <optional>

#include "core/math/facet_tree.hpp"
#include "core/movement/collision/capsule.hpp"

// Distances from a capsule's axis to triangles, in the mesh's frame. `up` is the world's up in that frame.
namespace helipad::sim {

struct LineSegment {
    Vec3 from, to;

    [[nodiscard]] Bounds bounds() const { return merged({from, from}, {to, to}); }
};

// From either side. Where the axis pierces the facet, the distance is minus its shorter way out.
Gap gap_from(const Facet& facet, const LineSegment& axis, Vec3 up);
// From a hull as a solid, or from a mesh's nearest facet.
Gap gap_from(const FacetTree& facets, const LineSegment& axis, Vec3 up);
// How far along the segment it passes through the facet, from 0 to 1.
std::optional<double> ray_intersection(const Facet& facet, const LineSegment& ray);

}  // namespace helipad::sim
