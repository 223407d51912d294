#include "core/movement/collision/facet_distance.hpp"

namespace helipad::sim {
namespace {

constexpr double far_distance = 1e12;

double height_over(const Facet& facet, Vec3 point) {
    return dot(point - facet.corners[0], facet.normal);
}

// Whether the point is straight over or under the facet. The edges count, so that no ray slips between two.
bool covers(const Facet& facet, Vec3 point) {
    constexpr double epsilon = 1e-9;
    Vec3 from = facet.corners[2];
    for (const Vec3 to : facet.corners) {
        const Vec3 edge = to - from;
        const double inwards = dot(cross(edge, point - from), facet.normal);
        if (inwards < 0 && inwards * inwards > epsilon * epsilon * dot(edge, edge)) return false;
        from = to;
    }
    return true;
}

// The nearest points of the two: from the edge, which has a length, to the axis.
LineSegment closest_points(const LineSegment& edge, const LineSegment& axis) {
    constexpr double parallel = 1e-14;
    const Vec3 u = edge.to - edge.from;
    const Vec3 v = axis.to - axis.from;
    const Vec3 w = axis.from - edge.from;
    const double uu = dot(u, u);
    const double vv = dot(v, v);
    const Vec3 both = cross(u, v);
    const auto share = [](double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; };
    double on_axis = dot(both, both) > parallel * uu * vv ? share(dot(cross(w, u), both), dot(both, both)) : 0;
    const double on_edge = share(dot(w + v * on_axis, u), uu);
    on_axis = share(dot(u * on_edge - w, v), vv);
    return {edge.from + u * on_edge, axis.from + v * on_axis};
}

Gap gap_from_edges(const Facet& facet, const LineSegment& axis, Vec3 side, Vec3 up) {
    constexpr double touching = 1e-9;
    constexpr double square_on = 1 - 1e-9;
    LineSegment shortest;
    double least = far_distance * far_distance;
    Vec3 from = facet.corners[2];
    for (const Vec3 to : facet.corners) {
        const LineSegment way = closest_points({from, to}, axis);
        if (const double squared = dot(way.to - way.from, way.to - way.from); squared < least) {
            least = squared;
            shortest = way;
        }
        from = to;
    }
    const double size = std::sqrt(least);
    const Vec3 normal = size > touching ? (shortest.to - shortest.from) / size : side;
    const Vec3 face = dot(normal, side) < 0 ? -side : side;
    const bool on_edge = dot(normal, face) < square_on;
    // The top edge of a sheet has no face that looks up, and counts as rounded.
    return {size, normal, shortest.from, on_edge && dot(normal, up) > dot(face, up) ? normal : face, on_edge};
}

double distance_between(const Bounds& a, const Bounds& b) {
    return distance(Bounds{a.min - b.max, a.max - b.min}, Vec3{});
}

Gap nearest_facet(const FacetTree& facets, const LineSegment& axis, Vec3 up, Gap nearest) {
    const Bounds around = axis.bounds();
    facets.search([&](const Bounds& box) { return distance_between(box, around) <= std::max(nearest.distance, 0.0); },
                  [&](const Facet& facet) {
                      if (const Gap gap = gap_from(facet, axis, up); gap.distance < nearest.distance) nearest = gap;
                  });
    return nearest;
}

// Of the hull's faces that meet at the gap's point and look towards the capsule, the one that looks up most.
Vec3 highest_face(const FacetTree& hull, const Gap& gap, Vec3 up) {
    constexpr double epsilon = 1e-6;
    const Bounds spot = expanded({gap.point, gap.point}, epsilon);
    std::optional<Vec3> highest;
    hull.search([&](const Bounds& box) { return overlaps(box, spot); },
                [&](const Facet& facet) {
                    if (std::abs(height_over(facet, gap.point)) > epsilon || dot(facet.normal, gap.normal) < epsilon)
                        return;
                    if (!highest || dot(facet.normal, up) > dot(*highest, up)) highest = facet.normal;
                });
    return highest.value_or(gap.normal);
}

Gap gap_from_hull(const FacetTree& hull, const LineSegment& axis, Vec3 up) {
    constexpr double unevenness = 2e-4;  // of a hull's faces
    const Facet* exit = &hull.all().front();
    double clearance = -far_distance;
    double enters = 0;
    double leaves = 1;
    for (const Facet& facet : hull.all()) {
        const double from = height_over(facet, axis.from) - unevenness;
        const double to = height_over(facet, axis.to) - unevenness;
        if (std::min(from, to) > clearance) {
            clearance = std::min(from, to);
            exit = &facet;
        }
        if (from > 0 && to <= 0) enters = std::max(enters, from / (from - to));
        if (to > 0 && from <= 0) leaves = std::min(leaves, from / (from - to));
    }
    if (clearance <= 0 && enters <= leaves) {
        const Vec3 deepest = dot(axis.to - axis.from, exit->normal) >= 0 ? axis.from : axis.to;
        const double height = height_over(*exit, deepest);
        return {height, exit->normal, deepest - exit->normal * height, exit->normal};
    }
    Gap gap = gap_from(*exit, axis, up);
    if (gap.distance > clearance + unevenness + 1e-12) gap = nearest_facet(hull, axis, up, gap);
    if (gap.on_edge) gap.surface = highest_face(hull, gap, up);
    return gap;
}

}  // namespace

Gap gap_from(const Facet& facet, const LineSegment& axis, Vec3 up) {
    double from = height_over(facet, axis.from);
    double to = height_over(facet, axis.to);
    const Vec3 side = from + to < 0 ? -facet.normal : facet.normal;
    if (from + to < 0) {
        from = -from;
        to = -to;
    }
    const double low = std::min(from, to);
    const Vec3 lower_end = from <= to ? axis.from : axis.to;
    const Vec3 foot = low < 0 ? lerp(axis.from, axis.to, from / (from - to)) : lower_end - side * low;
    return covers(facet, foot) ? Gap{low, side, foot, side} : gap_from_edges(facet, axis, side, up);
}

Gap gap_from(const FacetTree& facets, const LineSegment& axis, Vec3 up) {
    if (facets.is_solid_hull()) return gap_from_hull(facets, axis, up);
    return nearest_facet(facets, axis, up, {far_distance, up, {}, up});
}

std::optional<double> ray_intersection(const Facet& facet, const LineSegment& ray) {
    const double from = height_over(facet, ray.from);
    const double to = height_over(facet, ray.to);
    if (from == to || std::min(from, to) > 0 || std::max(from, to) < 0) return std::nullopt;
    const double fraction = from / (from - to);
    return covers(facet, lerp(ray.from, ray.to, fraction)) ? std::optional(fraction) : std::nullopt;
}

}  // namespace helipad::sim
