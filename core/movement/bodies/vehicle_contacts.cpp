#include "core/movement/bodies/vehicle_contacts.hpp"

#include "core/movement/collision/obstacles.hpp"
#include "core/movement/collision/tile_seams.hpp"

namespace helipad::sim {
namespace {

constexpr std::size_t max_convex_pairs = 256;
constexpr std::size_t max_manifolds = 16;

bool is_face_contact(const Convex& convex, Vec3 normal) {
    constexpr double square_on = 0.999848;  // one degree
    return convex.facet == nullptr || std::abs(dot(convex.pose.rotation * convex.facet->normal, normal)) > square_on;
}

// The ends of the facet's edge that is nearest to a point, or its nearest corner twice.
std::pair<Vec3, Vec3> nearest_feature(const Facet& facet, Vec3 point) {
    constexpr double at_end = 1e-6;
    std::pair<Vec3, Vec3> feature;
    std::optional<double> least;
    Vec3 from = facet.corners[2];
    for (const Vec3 to : facet.corners) {
        const double along = std::clamp(dot(point - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
        if (const double away = distance(point, lerp(from, to, along)); !least || away < *least) {
            least = away;
            feature = {along < 1 - at_end ? from : to, along > at_end ? to : from};
        }
        from = to;
    }
    return feature;
}

}  // namespace

Bounds bounds_of(const BodyDef& def) {
    std::optional<Bounds> all;
    for (const BodyPiece& piece : def.pieces) {
        const Bounds box = bounds_of(piece.shape, def.pose * piece.pose);
        all = merged(all.value_or(box), box);
    }
    return all.value_or(Bounds{});
}

std::vector<ConvexPair> find_pairs(const RigidBody& vehicle, std::span<const NearbyPiece> nearby, Vec3 travel,
                                   double margin) {
    std::vector<ConvexPair> pairs;
    if (nearby.empty()) return pairs;
    std::vector<Obstacle> convexes;
    for (const BodyPiece& piece : vehicle.def.pieces) {
        const Convex own{&piece.shape, vehicle.def.pose * piece.pose};
        const Bounds region = expanded(stretched(bounds_of(piece.shape, own.pose), travel), margin);
        for (const NearbyPiece& other : nearby) {
            convexes = {{&other.piece->shape, other.pose()}};
            if (!overlaps(region, bounds_of(other.piece->shape, convexes[0].pose))) continue;
            split_meshes(convexes, region);
            for (const Obstacle& convex : convexes) {
                pairs.push_back({own, {convex.shape, convex.pose, convex.facet}, other});
                if (pairs.size() == max_convex_pairs) return pairs;
            }
        }
    }
    return pairs;
}

Vec3 VehicleContacts::relative_velocity(const Hit& hit) const {
    return vehicle_.velocity - hit.pair->other.body->velocity_at(hit.separation.point);
}

// Whether it runs into the edge of a piece that is no higher than the floor that it slides on.
bool VehicleContacts::skims(const Hit& hit, double seconds) const {
    constexpr double level = 0.99999;
    const Vec3 velocity = relative_velocity(hit);
    const Vec3 normal = hit.separation.normal;
    if (normal.y > level || dot(horizontal(velocity), normal) > -min_edge_closing_speed) return false;
    const double bottom = bounds_of(vehicle_.def).min.y + std::min(velocity.y, 0.0) * seconds;
    return bottom >= support_point(hit.pair->theirs, up_axis).y - skim_tolerance(gravity_, seconds) -
                         (length(velocity) > min_skim_speed ? max_skim_depth : 0);
}

// A new body remembers no landing, but one that has just been stopped hardly moves against what stopped it.
bool VehicleContacts::was_held(const Hit& hit) const {
    constexpr double stopped = 0.3;  // metres a second
    constexpr double deepest = 0.15;
    if (landings_) return std::ranges::count(*landings_, hit.pair->other.piece) > 0;
    const auto& [distance, normal, point] = hit.separation;
    const Vec3 velocity = vehicle_.velocity_at(point) - hit.pair->other.body->velocity_at(point);
    return -distance < deepest && std::abs(dot(velocity, normal)) < stopped;
}

bool VehicleContacts::is_ignored(const Hit& hit, double seconds, bool sweeping) const {
    const auto& [body, piece] = hit.pair->other;
    const auto& [distance, normal, point] = hit.separation;
    const Vec3 velocity = relative_velocity(hit);
    const double fallen = -dot(velocity, normal) * seconds;
    if (piece->one_way && !is_stopped_by_one_way(normal, -distance, fallen, was_held(hit))) return true;
    const TileLayer* const layer = body->def.layer;
    if (layer != nullptr && is_hidden_in_layer(*layer, piece->whole_cells, point, normal, velocity, sweeping))
        return true;
    return (layer != nullptr || piece->shape.facets) && skims(hit, seconds);
}

// An edge of a mesh is not in the way if it belongs to a facet that is touched on its face, or more deeply.
void VehicleContacts::remove_inner_edges(std::vector<Hit>& hits) {
    const auto on_face = [](const Hit& hit) { return is_face_contact(hit.pair->theirs, hit.separation.normal); };
    const auto edges = std::ranges::stable_partition(hits, on_face);
    std::ranges::stable_sort(edges, {}, [](const Hit& hit) { return hit.separation.distance; });
    // From the back, so that a hit that goes still hides those after it.
    for (auto i = std::ssize(hits) - 1, faces = std::ssize(hits) - std::ssize(edges); i >= faces; --i) {
        const auto hit = hits.begin() + i;
        const ConvexPair& pair = *hit->pair;
        const auto is_taken = [&](Vec3 corner) {
            return std::any_of(hits.begin(), hit, [&](const Hit& earlier) {
                const ConvexPair& other = *earlier.pair;
                return other.own.shape == pair.own.shape && other.other.piece == pair.other.piece &&
                       std::ranges::count(other.theirs.facet->corners, corner) > 0;
            });
        };
        const auto [from, to] = nearest_feature(*pair.theirs.facet, inverse(pair.theirs.pose) * hit->separation.point);
        if (is_taken(from) && is_taken(to)) hits.erase(hit);
    }
}

std::vector<Manifold> VehicleContacts::find(std::span<const NearbyPiece> nearby, double seconds) {
    constexpr double alike = 0.996195;  // five degrees
    constexpr double flush = 1e-3;
    const std::vector<ConvexPair> pairs = find_pairs(vehicle_, nearby, {}, speculative_distance);
    std::vector<Hit> hits;
    for (const ConvexPair& pair : pairs)
        if (const auto separation = separation_of(pair.own, pair.theirs, speculative_distance))
            hits.push_back({&pair, *separation});
    remove_inner_edges(hits);
    std::erase_if(hits, [&](const Hit& hit) { return is_ignored(hit, seconds, false); });

    landings_.emplace();
    std::vector<Manifold> manifolds;
    for (const auto& [pair, separation] : hits) {
        const auto& [body, piece] = pair->other;
        if (piece->one_way) landings_->push_back(piece);
        // Hits on one body that face alike share a manifold, with the mean of their normals.
        auto manifold = std::ranges::find_if(manifolds, [&](const Manifold& made) {
            return made.other == body && dot(normalized(made.touch.normal), separation.normal) > alike;
        });
        if (manifold == manifolds.end()) {
            if (manifolds.size() == max_manifolds) continue;
            const Touch touch{vehicle_.def.entity, body->def.entity, {}, -separation.distance, piece->carries};
            const Surface& own = vehicle_.def.pieces.front().surface;
            const Surface surface{combined_friction(own, piece->surface), combined_bounce(own, piece->surface),
                                  body->def.pose.rotation * piece->surface.velocity};
            manifold = manifolds.insert(manifold, {body, touch, {}, surface});
        }
        manifold->touch.normal += separation.normal;
        manifold->touch.depth = std::max(manifold->touch.depth, -separation.distance);
        add_contact_points(pair->own, pair->theirs, separation, speculative_distance + flush, manifold->points);
    }
    for (Manifold& manifold : manifolds) {
        manifold.touch.normal = normalized(manifold.touch.normal);
        reduce_contact_points(manifold.points, manifold.touch.normal, vehicle_.centre());
    }
    return manifolds;
}

std::optional<VehicleContacts::Impact> VehicleContacts::first_impact(std::span<const NearbyPiece> nearby,
                                                                     double seconds, double inner_radius) const {
    constexpr double fast = 0.75;  // of the inner radius, in a step
    std::optional<Impact> first;
    std::size_t casts = 0;
    for (const NearbyPiece& other : nearby) {
        const Vec3 travel = (vehicle_.velocity - other.body->velocity_at(vehicle_.centre())) * seconds;
        if (length(travel) <= fast * inner_radius) continue;
        for (const ConvexPair& pair : find_pairs(vehicle_, {&other, 1}, travel, 0)) {
            if (++casts > max_convex_pairs) return first;
            const auto cast = cast_convex(pair.own, pair.theirs, travel, penetration_slop);
            if (!cast) continue;
            const auto& [fraction, separation] = *cast;
            const bool glancing = -dot(travel, separation.normal) < inner_radius / 2;
            if (glancing || (first && first->seconds <= fraction * seconds)) continue;
            if (!is_ignored({&pair, separation}, seconds, true))
                first = {fraction * seconds, other.body->def.kind == BodyKind::fixed};
        }
    }
    return first;
}

}  // namespace helipad::sim
