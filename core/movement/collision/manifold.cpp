#include "core/movement/collision/manifold.hpp"

#include <array>
#include <numbers>
#include <span>

#include <boost/container/small_vector.hpp>

namespace helipad::sim {
namespace {

// A convex polygon, an edge, or nothing where a shape is round.
using Outline = boost::container::small_vector<Vec3, 16>;

Outline box_face(Vec3 size, Vec3 way) {
    std::array axes{right_axis, up_axis, -forward_axis};
    const auto facing = std::ranges::max_element(axes, {}, [&](Vec3 axis) { return std::abs(dot(axis, way)); });
    std::ranges::rotate(axes, facing);
    for (Vec3& axis : axes) axis = axis * std::copysign(dot(axis, size) / 2, dot(axis, way));
    const auto& [out, u, v] = axes;
    return {out + u + v, out + u - v, out - u - v, out - u + v};
}

// An end is an octagon, with a corner where the rim reaches furthest.
Outline cylinder_face(const Shape& shape, Vec3 way) {
    constexpr int corners = 8;
    constexpr double upright = 1e-3;
    const double lean = length(horizontal(way));
    const Vec3 rim = (lean > upright ? horizontal(way) / lean : right_axis) * shape.radius;
    const Vec3 end = up_axis * std::copysign(shape.height / 2, way.y);
    if (lean > std::abs(way.y)) return {rim + end, rim - end};
    Outline face;
    for (int i = 0; i < corners; ++i) face.push_back(end + yaw_rotation(2 * std::numbers::pi * i / corners) * rim);
    return face;
}

// Tips a plane that touches the hull at `pivot` until it meets another vertex, and returns the way to that vertex. It
// turns about `hinge`, unless that is zero.
Vec3 tip_plane(std::span<const Vec3> vertices, Vec3 pivot, Vec3 hinge, Vec3& normal) {
    constexpr double least_reach = 1e-4;
    Vec3 met = -normal;
    for (const Vec3 vertex : vertices) {
        const Vec3 way = vertex - pivot - hinge * dot(vertex - pivot, hinge);
        const double reach = length(way);
        if (reach > least_reach && dot(way, normal) > dot(met, normal) * reach) met = way / reach;
    }
    normal = normalized(normal - met * dot(met, normal));
    return met;
}

// Found from the vertices alone, since a mesh does not list the faces of its hull.
Outline hull_face(const Convex& hull, Vec3 way) {
    constexpr double flush = 1e-3;
    constexpr std::size_t max_corners = 32;
    const std::span<const Vec3> vertices = hull.shape->mesh->vertices;
    const Vec3 pivot = support_point({hull.shape}, way);
    const Vec3 edge = tip_plane(vertices, pivot, {}, way);
    tip_plane(vertices, pivot, edge, way);
    Outline level;
    for (const Vec3 vertex : vertices)
        if (dot(pivot - vertex, way) < flush) level.push_back(vertex);
    if (way == Vec3{} || level.empty()) return {};

    // Gift wrapping, from a vertex that is sure to be a corner.
    Outline face{std::ranges::max(level, {}, [&](Vec3 vertex) { return distance(vertex, pivot); })};
    while (face.size() < max_corners) {
        const Vec3 from = face.back();
        Vec3 next = from;
        for (const Vec3 vertex : level) {
            const double turn = dot(cross(next - from, vertex - from), way);
            if (std::abs(turn) < flush * flush ? distance(vertex, from) > distance(next, from) : turn < 0)
                next = vertex;
        }
        if (std::ranges::count(face, next) > 0) break;
        face.push_back(next);
    }
    return face;
}

// The face that looks most that way.
Outline supporting_face(const Convex& convex, Vec3 direction) {
    const Shape& shape = *convex.shape;
    const Vec3 way = inverse(convex.pose.rotation) * direction;
    Outline face;
    if (convex.facet != nullptr) {
        face.assign(convex.facet->corners.begin(), convex.facet->corners.end());
    } else if (shape.mesh) {
        face = hull_face(convex, way);
    } else if (shape.type == ShapeType::box) {
        face = box_face(shape.size, way);
    } else if (shape.type == ShapeType::cylinder) {
        face = cylinder_face(shape, way);
    } else if (const double tube = shape.height - 2 * shape.radius; shape.type == ShapeType::capsule && tube > 0) {
        constexpr double level = 0.02;  // metres between the heights of its ends
        const Vec3 side = normalized(horizontal(way)) * shape.radius;
        if (tube * std::abs(way.y) < level) face = {side + up_axis * (tube / 2), side - up_axis * (tube / 2)};
    }
    for (Vec3& corner : face) corner = convex.pose * corner;
    return face;
}

Vec3 area_vector(const Outline& polygon) {
    Vec3 area;
    for (std::size_t i = 2; i < polygon.size(); ++i)
        area += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    return area;
}

// What is seen of an outline through a polygon, looking along the axis about which that runs counter-clockwise.
Outline clipped(Outline outline, const Outline& window, Vec3 axis) {
    Vec3 start = window.back();
    for (const Vec3 end : window) {
        if (outline.empty()) break;
        const Vec3 inwards = cross(axis, end - start);
        const auto is_inside = [&](Vec3 corner) { return dot(corner - end, inwards) >= 0; };
        if (std::ranges::all_of(outline, is_inside)) {
            start = end;
            continue;
        }
        Outline kept;
        Vec3 from = outline.back();
        for (const Vec3 to : outline) {
            const double before = dot(from - start, inwards);
            const double after = dot(to - start, inwards);
            if ((before < 0) != (after < 0)) kept.push_back(lerp(from, to, before / (before - after)));
            if (after >= 0) kept.push_back(to);
            from = to;
        }
        outline = std::move(kept);
        start = end;
    }
    return outline;
}

}  // namespace

void add_contact_points(const Convex& first, const Convex& second, const Separation& separation, double max_distance,
                        std::vector<ContactPoint>& points) {
    const Vec3 normal = separation.normal;
    const std::size_t before = points.size();
    Outline window = supporting_face(first, -normal);
    Outline other = window.size() > 1 ? supporting_face(second, normal) : Outline{};
    const bool swapped = window.size() < 3;
    if (swapped) window.swap(other);
    const Vec3 area = area_vector(window);
    if (const double facing = dot(area, normal); facing != 0 && other.size() > 1) {
        for (const Vec3 corner : clipped(other, window, facing > 0 ? normal : -normal)) {
            const Vec3 across = corner + normal * (dot(window[0] - corner, area) / facing);
            const ContactPoint point = swapped ? ContactPoint{corner, across} : ContactPoint{across, corner};
            if (dot(point.on_first - point.on_second, normal) < max_distance) points.push_back(point);
        }
    }
    if (points.size() == before) points.push_back({separation.point + normal * separation.distance, separation.point});
}

void reduce_contact_points(std::vector<ContactPoint>& points, Vec3 normal, Vec3 centre) {
    constexpr double least_square = 1e-6;
    if (points.size() <= 4) return;
    const auto deep_and_far_from = [&](Vec3 origin) {
        return std::ranges::max(points, {}, [&](const ContactPoint& point) {
            const Vec3 arm = cross(point.on_first - origin, normal);
            const Vec3 depth = point.on_first - point.on_second;
            return std::max(dot(arm, arm), least_square) * std::max(dot(depth, depth), least_square);
        });
    };
    const ContactPoint one = deep_and_far_from(centre);
    const ContactPoint two = deep_and_far_from(one.on_first);
    const Vec3 across = cross(two.on_first - one.on_first, normal);
    const auto [left, right] =
        std::ranges::minmax(points, {}, [&](const ContactPoint& point) { return dot(point.on_first, across); });
    points = {one, left, two, right};
}

}  // namespace helipad::sim
