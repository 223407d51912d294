#include "core/math/mass.hpp"

#include <array>

namespace helipad {
namespace {

// The mean of r rᵀ over a solid, by rows.
struct Covariance {
    Vec3 x, y, z;

    void add(Vec3 r, double weight) {
        x += r * (r.x * weight);
        y += r * (r.y * weight);
        z += r * (r.z * weight);
    }
    [[nodiscard]] double between(Vec3 a, Vec3 b) const { return dot(a, {dot(x, b), dot(y, b), dot(z, b)}); }
};

// Jacobi's method: turns the axes, a pair at a time, until the covariance is diagonal.
Quat principal_axes(const Covariance& covariance) {
    constexpr std::size_t turns = 24;
    constexpr std::array<Vec3, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const double negligible = 1e-6 * (covariance.x.x + covariance.y.y + covariance.z.z);
    Quat axes;
    for (std::size_t turn = 0; turn < turns; ++turn) {
        const Vec3 a = axes * units.at(turn % 3);
        const Vec3 b = axes * units.at((turn + 1) % 3);
        const double shared = covariance.between(a, b);
        if (std::abs(shared) <= negligible) continue;
        const double angle = std::atan2(2 * shared, covariance.between(a, a) - covariance.between(b, b)) / 2;
        axes = normalized(rotation_from_vector(cross(a, b) * angle) * axes);
    }
    return axes;
}

}  // namespace

// Sums over the tetrahedra between one corner and each facet.
std::optional<MassProperties> mass_of_solid(std::span<const Facet> surface) {
    constexpr double least_volume = 1e-12;
    if (surface.empty()) return std::nullopt;
    const Vec3 apex = surface.front().corners[0];
    const auto volume_under = [&](const Facet& facet) {
        return dot(facet.corners[0] - apex, cross(facet.corners[1] - apex, facet.corners[2] - apex)) / 6;
    };
    double volume = 0;
    for (const Facet& facet : surface) volume += volume_under(facet);
    if (!(volume > least_volume)) return std::nullopt;

    Vec3 centre;
    Covariance covariance;
    for (const Facet& facet : surface) {
        const double share = volume_under(facet) / volume;
        Vec3 sum;
        for (const Vec3 corner : facet.corners) {
            sum += corner - apex;
            covariance.add(corner - apex, share / 20);
        }
        covariance.add(sum, share / 20);
        centre += sum * (share / 4);
    }
    covariance.add(centre, -1);
    const Quat axes = principal_axes(covariance);
    const auto along = [&](Vec3 axis) { return std::max(covariance.between(axes * axis, axes * axis), least_volume); };
    const Vec3 wide{along(right_axis), along(up_axis), along(forward_axis)};
    return MassProperties{{wide.y + wide.z, wide.x + wide.z, wide.x + wide.y}, apex + centre, axes};
}

MassProperties mass_of_box(const Bounds& box) {
    constexpr double thinnest = 1e-3;
    const Vec3 size = box.max - box.min;
    const Shape shape{.size = {std::max(size.x, thinnest), std::max(size.y, thinnest), std::max(size.z, thinnest)}};
    return {mass_of(shape).inertia, lerp(box.min, box.max, 0.5)};
}

MassProperties mass_of(const Shape& shape) {
    if (shape.facets) return shape.facets->mass();
    const double r = shape.radius;
    if (shape.type == ShapeType::box) {
        const auto [x, y, z] = shape.size;
        return {Vec3{y * y + z * z, x * x + z * z, x * x + y * y} / 12};
    }
    if (shape.type == ShapeType::cylinder) {
        const double across = r * r / 4 + shape.height * shape.height / 12;
        return {{across, r * r / 2, across}};
    }
    // A cylinder between two half balls, and for a sphere of no length.
    const double h = shape.type == ShapeType::capsule ? std::max(shape.height - 2 * r, 0.0) : 0;
    const double tube = h / (h + 4 * r / 3);
    const double ball = 1 - tube;
    const double across = tube * (r * r / 4 + h * h / 12) + ball * (0.4 * r * r + h * h / 4 + 3 * h * r / 8);
    return {{across, tube * r * r / 2 + ball * 0.4 * r * r, across}};
}

}  // namespace helipad
