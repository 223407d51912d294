#include "core/movement/collision/convex.hpp"

#include <array>
#include <span>
#include <utility>

#include <boost/container/static_vector.hpp>

namespace helipad::sim {
namespace {

constexpr std::size_t max_refinements = 32;
constexpr double distance_tolerance = 1e-6;

// A shape is a smaller core with this much around it.
double margin_of(const Convex& convex) {
    const Shape& shape = *convex.shape;
    if (shape.mesh) return 0;
    if (shape.type == ShapeType::box)
        return std::min({edge_rounding, shape.size.x / 4, shape.size.y / 4, shape.size.z / 4});
    if (shape.type == ShapeType::cylinder) return std::min({edge_rounding, shape.radius / 2, shape.height / 4});
    return shape.radius;
}

Vec3 furthest_of(std::span<const Vec3> points, Vec3 direction) {
    return points.empty() ? Vec3{} : std::ranges::max(points, {}, [&](Vec3 point) { return dot(point, direction); });
}

// Of the shape without its outermost `margin`.
Vec3 inset_support(const Convex& convex, Vec3 direction, double margin) {
    const Shape& shape = *convex.shape;
    const Vec3 way = inverse(convex.pose.rotation) * direction;
    const auto end = [&](double size, double side) { return std::copysign(size / 2 - margin, side); };
    if (convex.facet != nullptr) return convex.pose * furthest_of(convex.facet->corners, way);
    if (shape.mesh) return convex.pose * furthest_of(shape.mesh->vertices, way);
    if (shape.type == ShapeType::box)
        return convex.pose * Vec3{end(shape.size.x, way.x), end(shape.size.y, way.y), end(shape.size.z, way.z)};
    if (shape.type == ShapeType::cylinder) {
        return convex.pose *
               (normalized(horizontal(way)) * (shape.radius - margin) + up_axis * end(shape.height, way.y));
    }
    const double half = shape.type == ShapeType::capsule ? std::max(shape.height / 2 - shape.radius, 0.0) : 0;
    return convex.pose * (way * (shape.radius - margin) + up_axis * std::copysign(half, way.y));
}

// A point of the first shape less one of the second. The shapes overlap if such points surround the origin.
struct Difference {
    Vec3 offset;
    Vec3 second;
};

struct MinkowskiDifference {
    const Convex& first;
    const Convex& second;
    double first_margin = 0, second_margin = 0;

    [[nodiscard]] Difference support(Vec3 direction) const {
        const Vec3 point = inset_support(second, -direction, second_margin);
        return {inset_support(first, direction, first_margin) - point, point};
    }
};

using Simplex = boost::container::static_vector<Difference, 4>;

// The point nearest to the origin on the line, plane or space through the corners, and whether it lies between them.
std::pair<Difference, bool> project_origin(const Simplex& corners) {
    const Difference& base = corners.front();
    const Vec3 to_origin = -base.offset;
    std::array<Vec3, 3> edges;
    for (std::size_t i = 1; i < corners.size(); ++i) edges.at(i - 1) = corners[i].offset - base.offset;
    auto& [a, b, c] = edges;
    std::array<double, 3> weights{};
    if (corners.size() == 2) {
        weights[0] = dot(to_origin, a) / dot(a, a);
    } else if (corners.size() > 2) {
        if (corners.size() == 3) c = cross(a, b);
        const double volume = dot(cross(a, b), c);
        weights = {dot(cross(b, c), to_origin) / volume, dot(cross(c, a), to_origin) / volume,
                   corners.size() == 4 ? dot(cross(a, b), to_origin) / volume : 0};
    }
    Difference point = base;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        point.offset += edges.at(i - 1) * weights.at(i - 1);
        point.second += (corners[i].second - base.second) * weights.at(i - 1);
    }
    return {point, weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 && weights[0] + weights[1] + weights[2] <= 1};
}

// Adds a corner, keeps those that the point nearest to the origin lies between, and returns that point.
Difference extend_simplex(Simplex& simplex, const Difference& corner) {
    const Simplex old = std::exchange(simplex, {corner});
    Difference nearest = corner;
    for (unsigned subset = 1; subset < 1U << old.size(); ++subset) {
        Simplex corners{corner};
        for (std::size_t i = 0; i < old.size(); ++i)
            if ((subset >> i & 1U) != 0) corners.push_back(old[i]);
        const auto [point, between] = project_origin(corners);
        if (!between || dot(point.offset, point.offset) >= dot(nearest.offset, nearest.offset)) continue;
        nearest = point;
        simplex = corners;
    }
    return nearest;
}

// The algorithm of Gilbert, Johnson and Keerthi. Nothing if they are further apart than `max_distance`.
std::optional<Difference> nearest_difference(const MinkowskiDifference& shapes, double max_distance) {
    Simplex simplex{shapes.support(-up_axis)};
    Difference nearest = simplex.front();
    for (std::size_t i = 0; i < max_refinements; ++i) {
        const double at_most = length(nearest.offset);
        if (at_most < distance_tolerance || simplex.size() == 4) return Difference{};
        const Difference corner = shapes.support(nearest.offset / -at_most);
        const double at_least = dot(corner.offset, nearest.offset) / at_most;
        if (at_least > max_distance) return std::nullopt;
        if (at_most - at_least < distance_tolerance) break;
        const Difference next = extend_simplex(simplex, corner);
        if (length(next.offset) >= at_most) break;
        nearest = next;
    }
    return length(nearest.offset) <= max_distance ? std::optional(nearest) : std::nullopt;
}

// The expanding polytope algorithm: grows a solid within the difference, until its face that is nearest to the origin
// lies on the surface.
class Polytope {
public:
    explicit Polytope(const MinkowskiDifference& shapes) : shapes_(shapes) {}

    std::optional<Separation> penetration() {
        if (!make_tetrahedron()) return std::nullopt;
        Face nearest = std::ranges::min(faces_, {}, &Face::height);
        while (corners_.size() < corners_.capacity()) {
            const Difference corner = shapes_.support(nearest.normal);
            if (dot(corner.offset, nearest.normal) - nearest.height < distance_tolerance || !expand(corner)) break;
            nearest = std::ranges::min(faces_, {}, &Face::height);
        }
        // Of the faces that lie in that plane, the point comes from the one over the origin.
        Vec3 point = project(nearest).first.second;
        for (const Face& face : faces_) {
            if (face.height > nearest.height + distance_tolerance || dot(face.normal, nearest.normal) < 1 - 1e-6)
                continue;
            if (const auto [projected, between] = project(face); between) point = projected.second;
        }
        return Separation{-nearest.height, -nearest.normal, point};
    }

private:
    using Edge = std::pair<std::size_t, std::size_t>;
    struct Face {
        std::array<std::size_t, 3> corners;  // counter-clockwise from outside
        Vec3 normal;
        double height;  // over the origin
    };

    [[nodiscard]] std::pair<Difference, bool> project(const Face& face) const {
        return project_origin({corners_[face.corners[0]], corners_[face.corners[1]], corners_[face.corners[2]]});
    }

    [[nodiscard]] Vec3 area_of(std::size_t a, std::size_t b, std::size_t c) const {
        return cross(corners_[b].offset - corners_[a].offset, corners_[c].offset - corners_[a].offset);
    }

    // False if it has no area, or there is no room for it.
    bool add_face(std::size_t a, std::size_t b, std::size_t c) {
        const Vec3 normal = normalized(area_of(a, b, c));
        if (normal == Vec3{} || faces_.size() == faces_.capacity()) return false;
        faces_.push_back({{a, b, c}, normal, dot(normal, corners_[a].offset)});
        return true;
    }

    // The one that is furthest from the first corner along an axis, either way. Returns how far.
    double add_corner_along(Vec3 axis) {
        const Difference ahead = shapes_.support(axis);
        const Difference behind = shapes_.support(-axis);
        const auto reach = [&](const Difference& corner) { return dot(corner.offset - corners_[0].offset, axis); };
        corners_.push_back(reach(ahead) > -reach(behind) ? ahead : behind);
        return reach(corners_.back());
    }

    // It need not hold the origin: a face that has the origin outside it is the first to be pushed out.
    bool make_tetrahedron() {
        corners_.push_back(shapes_.support(up_axis));
        add_corner_along(up_axis);
        add_corner_along(normalized(cross(corners_[1].offset - corners_[0].offset, right_axis)));
        const double height = add_corner_along(normalized(area_of(0, 1, 2)));
        if (height > 0) std::swap(corners_[1], corners_[2]);
        return std::abs(height) > distance_tolerance && add_face(0, 1, 2) && add_face(1, 0, 3) && add_face(2, 1, 3) &&
               add_face(0, 2, 3);
    }

    // Replaces the faces that the corner can see.
    bool expand(const Difference& corner) {
        const auto is_seen = [&](const Face& face) {
            return dot(corner.offset, face.normal) - face.height > distance_tolerance / 100;
        };
        boost::container::static_vector<Edge, 3 * max_faces> horizon;
        for (const Face& face : faces_) {
            if (!is_seen(face)) continue;
            std::size_t from = face.corners[2];
            for (const std::size_t to : face.corners) {
                if (const auto twin = std::ranges::find(horizon, Edge{to, from}); twin != horizon.end()) {
                    horizon.erase(twin);
                } else {
                    horizon.emplace_back(from, to);
                }
                from = to;
            }
        }
        faces_.erase(std::ranges::remove_if(faces_, is_seen).begin(), faces_.end());
        corners_.push_back(corner);
        return !horizon.empty() && std::ranges::all_of(horizon, [&](const Edge& edge) {
            return add_face(edge.first, edge.second, corners_.size() - 1);
        });
    }

    static constexpr std::size_t max_corners = 4 + max_refinements;
    static constexpr std::size_t max_faces = 2 * max_corners;

    MinkowskiDifference shapes_;
    boost::container::static_vector<Difference, max_corners> corners_;
    boost::container::static_vector<Face, max_faces> faces_;
};

// Most facets that a box lies on are wholly beyond one face of its core, with their nearest corner right over that
// face. Nothing for any other facet.
std::optional<Separation> separation_from_face(const Convex& box, const Convex& triangle) {
    const double margin = margin_of(box);
    const Vec3 half = box.shape->size / 2 - Vec3{margin, margin, margin};
    const Pose to_box = inverse(box.pose) * triangle.pose;
    std::array<Vec3, 3> corners = triangle.facet->corners;
    for (Vec3& corner : corners) corner = to_box * corner;
    for (const Vec3 axis : {up_axis, right_axis, -forward_axis}) {
        const Vec3 outwards = dot(corners[0], axis) < 0 ? -axis : axis;
        const Vec3 nearest = furthest_of(corners, -outwards);
        const double apart = dot(nearest, outwards) - dot(half, axis);
        const Vec3 across = nearest - axis * dot(nearest, axis);
        if (apart >= distance_tolerance && encloses({-half, half}, {across, across}))
            return Separation{apart - margin, box.pose.rotation * -outwards, box.pose * nearest};
    }
    return std::nullopt;
}

}  // namespace

Vec3 support_point(const Convex& convex, Vec3 direction) {
    return inset_support(convex, direction, 0);
}

std::optional<Separation> separation_of(const Convex& first, const Convex& second, double max_distance) {
    if (second.facet != nullptr && first.shape->type == ShapeType::box) {
        if (const auto quick = separation_from_face(first, second))
            return quick->distance <= max_distance ? quick : std::nullopt;
    }
    const MinkowskiDifference cores{first, second, margin_of(first), margin_of(second)};
    const double margins = cores.first_margin + cores.second_margin;
    const std::optional<Difference> nearest = nearest_difference(cores, max_distance + margins);
    if (!nearest) return std::nullopt;
    const double apart = length(nearest->offset);
    if (apart < distance_tolerance) return Polytope({first, second}).penetration();
    const Vec3 normal = nearest->offset / apart;
    return Separation{apart - margins, normal, nearest->second + normal * cores.second_margin};
}

// Each step goes as far as the plane between them allows.
std::optional<ConvexCastHit> cast_convex(const Convex& first, const Convex& second, Vec3 travel, double tolerance) {
    constexpr int most_steps = 8;
    Convex moved = first;
    double fraction = 0;
    for (int i = 0; i < most_steps; ++i) {
        moved.pose.position = first.pose.position + travel * fraction;
        const auto separation = separation_of(moved, second, length(travel) * (1 - fraction));
        if (!separation) break;
        const double closing = -dot(travel, separation->normal);
        if (closing * (1 - fraction) <= std::max(separation->distance, 0.0)) break;
        if (separation->distance < tolerance) return ConvexCastHit{fraction, *separation};
        fraction += separation->distance / closing;
    }
    return std::nullopt;
}

}  // namespace helipad::sim
