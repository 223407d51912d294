#include "core/movement/collision/capsule.hpp"

#include <array>

#include "core/movement/collision/facet_distance.hpp"

namespace helipad::sim {
namespace {

// A point's signed distance from a shape, in the shape's frame.
struct NearestPoint {
    double distance;
    Vec3 normal;
    Vec3 surface;
};

// One of the mutually perpendicular faces that bound a shape, and how far the point lies outside it.
struct BoundingFace {
    Vec3 normal;
    double excess;
};

template <std::size_t Count>
NearestPoint nearest_among(const std::array<BoundingFace, Count>& faces, Vec3 up) {
    Vec3 outwards;
    const BoundingFace* highest = nullptr;
    for (const BoundingFace& face : faces) {
        if (face.excess <= 0) continue;
        outwards += face.normal * face.excess;
        if (highest == nullptr || dot(face.normal, up) > dot(highest->normal, up)) highest = &face;
    }
    if (const double size = length(outwards); highest != nullptr && size > 0) {
        return {size, outwards / size, highest->normal};
    }
    const BoundingFace& closest = *std::ranges::max_element(faces, {}, &BoundingFace::excess);
    return {closest.excess, closest.normal, closest.normal};
}

BoundingFace face_along(Vec3 axis, double coordinate, double size) {
    return {coordinate < 0 ? -axis : axis, std::abs(coordinate) - size / 2};
}

BoundingFace face_around(Vec3 offset, double radius) {
    const double size = length(offset);
    return {size > 0 ? offset / size : right_axis, size - radius};
}

NearestPoint nearest_to(const Shape& shape, Vec3 point, Vec3 up) {
    if (shape.type == ShapeType::box) {
        return nearest_among<3>(
            {face_along(up_axis, point.y, shape.size.y), face_along(right_axis, point.x, shape.size.x),
             face_along({0, 0, 1}, point.z, shape.size.z)},
            up);
    }
    if (shape.type == ShapeType::cylinder) {
        return nearest_among<2>(
            {face_along(up_axis, point.y, shape.height), face_around({point.x, 0, point.z}, shape.radius)}, up);
    }
    const double half = shape.type == ShapeType::capsule ? std::max(shape.height / 2 - shape.radius, 0.0) : 0;
    const BoundingFace face = face_around(point - up_axis * std::clamp(point.y, -half, half), shape.radius);
    return {face.excess, face.normal, face.normal};
}

// Distance from a convex shape is convex along any line, so it is least where it stops falling.
std::pair<double, NearestPoint> nearest_on_axis(const Shape& shape, Vec3 bottom, Vec3 up, double span) {
    constexpr double level = 1e-9;
    constexpr int halvings = 32;
    NearestPoint nearest = nearest_to(shape, bottom, up);
    if (dot(nearest.normal, up) >= -level) return {0, nearest};
    nearest = nearest_to(shape, bottom + up * span, up);
    if (dot(nearest.normal, up) <= level) return {span, nearest};

    double along = span / 2;
    double step = span / 4;
    for (int i = 0; i < halvings; ++i, step /= 2) {
        nearest = nearest_to(shape, bottom + up * along, up);
        const double slope = dot(nearest.normal, up);
        if (std::abs(slope) <= level) break;
        along -= std::copysign(step, slope);
    }
    return {along, nearest};
}

LineSegment axis_within(const Capsule& capsule, const Pose& pose) {
    const Quat to_shape = inverse(pose.rotation);
    const Vec3 bottom = to_shape * (capsule.feet + up_axis * capsule.radius - pose.position);
    return {bottom, bottom + to_shape * up_axis * std::max(capsule.height - 2 * capsule.radius, 0.0)};
}

template <typename OneOrAll>
Gap gap_to_facets(const Capsule& capsule, const OneOrAll& facets, const Pose& pose) {
    const Gap gap = gap_from(facets, axis_within(capsule, pose), inverse(pose.rotation) * up_axis);
    return {gap.distance - capsule.radius, pose.rotation * gap.normal, pose * gap.point, pose.rotation * gap.surface,
            gap.on_edge};
}

// Newton's method on the gap, which is convex along the motion too: no step passes the first contact.
template <typename Convex>
std::optional<SweepHit> sweep_convex(const Capsule& capsule, Vec3 motion, const Convex& shape, const Pose& pose) {
    constexpr double touching = 1e-7;
    constexpr int most_steps = 48;
    Gap gap = gap_between(capsule, shape, pose);
    const double too_deep = std::min(gap.distance, 0.0) - sweep_tolerance;
    std::optional<SweepHit> first;
    double fraction = 0;
    for (int i = 0; i < most_steps; ++i) {
        if (!first && gap.distance <= touching) first = SweepHit{fraction, gap};
        if (gap.distance <= too_deep + touching) break;
        const double closing = -dot(gap.normal, motion);
        if (closing * (1 - fraction) <= gap.distance - too_deep) return std::nullopt;
        fraction += (gap.distance - (first ? too_deep : 0)) / closing;
        gap = gap_between({capsule.feet + motion * fraction, capsule.radius, capsule.height}, shape, pose);
    }
    return first;
}

}  // namespace

Bounds bounds_of(const Capsule& capsule) {
    const double radius = capsule.radius;
    return {capsule.feet - Vec3{radius, 0, radius}, capsule.feet + Vec3{radius, capsule.height, radius}};
}

Gap gap_between(const Capsule& capsule, const Shape& shape, const Pose& pose) {
    if (shape.facets) return gap_to_facets(capsule, *shape.facets, pose);
    const Quat to_shape = inverse(pose.rotation);
    const Vec3 bottom = capsule.feet + up_axis * capsule.radius;
    const Vec3 local = pose.rotation == Quat{} ? bottom - pose.position : to_shape * (bottom - pose.position);
    // By far the commonest case: straight above a level box.
    if (shape.type == ShapeType::box && to_shape.x == 0 && to_shape.z == 0 && local.y > shape.size.y / 2 &&
        std::abs(local.x) <= shape.size.x / 2 && std::abs(local.z) <= shape.size.z / 2) {
        const double height = local.y - shape.size.y / 2;
        return {height - capsule.radius, up_axis, bottom - up_axis * height, up_axis};
    }
    const auto [along, nearest] =
        nearest_on_axis(shape, local, to_shape * up_axis, std::max(capsule.height - 2 * capsule.radius, 0.0));
    const Vec3 normal = pose.rotation * nearest.normal;
    return {nearest.distance - capsule.radius, normal, bottom + up_axis * along - normal * nearest.distance,
            pose.rotation * nearest.surface};
}

Gap gap_between(const Capsule& capsule, const Facet& facet, const Pose& pose) {
    return gap_to_facets(capsule, facet, pose);
}

std::optional<SweepHit> sweep(const Capsule& capsule, Vec3 motion, const Facet& facet, const Pose& pose) {
    if (capsule.radius > 2 * sweep_tolerance) return sweep_convex(capsule, motion, facet, pose);
    // A ray could never get deep enough into a sheet.
    const Pose to_facet = inverse(pose);
    const auto fraction = ray_intersection(facet, {to_facet * capsule.feet, to_facet * (capsule.feet + motion)});
    if (!fraction) return std::nullopt;
    const Vec3 front = pose.rotation * facet.normal;
    const Vec3 normal = dot(front, motion) < 0 ? front : -front;
    return SweepHit{*fraction, {0, normal, capsule.feet + motion * *fraction, normal}};
}

std::optional<SweepHit> sweep(const Capsule& capsule, Vec3 motion, const Shape& shape, const Pose& pose) {
    if (!shape.facets || shape.facets->is_solid_hull()) return sweep_convex(capsule, motion, shape, pose);
    const Bounds start = axis_within(capsule, pose).bounds();
    const Vec3 way = inverse(pose.rotation) * motion;
    const Bounds swept = expanded(merged(start, {start.min + way, start.max + way}), capsule.radius + sweep_tolerance);
    std::optional<SweepHit> first;
    shape.facets->search([&](const Bounds& box) { return overlaps(box, swept); },
                         [&](const Facet& facet) {
                             const auto impact = sweep(capsule, motion, facet, pose);
                             if (impact && (!first || impact->fraction < first->fraction)) first = impact;
                         });
    return first;
}

}  // namespace helipad::sim
