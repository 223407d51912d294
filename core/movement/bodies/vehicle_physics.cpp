#include "core/movement/bodies/vehicle_physics.hpp"

#include <limits>
#include <utility>
#include <vector>

#include "core/math/spatial_index.hpp"
#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/vehicle_contacts.hpp"
#include "core/movement/collision/obstacles.hpp"

namespace helipad::sim {
namespace {

double inner_radius_of(const Shape& shape) {
    constexpr double thinnest = 0.005;
    if (shape.facets && shape.facets->is_solid_hull()) {
        double radius = std::numeric_limits<double>::max();
        for (const Facet& facet : shape.facets->all())
            radius = std::min(radius, dot(facet.corners[0] - shape.facets->mass().centre, facet.normal));
        return std::max(radius, thinnest);
    }
    const Bounds box = bounds_of(shape, {});
    const Vec3 half = (box.max - box.min) / 2;
    return std::max(std::min({half.x, half.y, half.z}), thinnest);
}

class VehiclePhysics final : public Physics {
public:
    explicit VehiclePhysics(double gravity) : gravity_(gravity) {}

    BodyId add(BodyDef def) override;
    void commit() override;
    void remove(BodyId body) override;
    void set_pose(BodyId body, const Pose& pose) override;
    void set_velocity(BodyId body, Vec3 velocity, Vec3 spin) override;
    [[nodiscard]] bool step(double seconds, std::span<const BodyPair> passing) override;
    [[nodiscard]] bool overlaps_fixed(BodyId body, Vec3 offset, double depth,
                                      const std::optional<Plane>& plane) const override;
    [[nodiscard]] std::optional<SphereCastHit> cast_sphere(BodyId body, Vec3 from, Vec3 to,
                                                           double radius) const override;
    [[nodiscard]] BodyState state_of(BodyId body) const override;
    [[nodiscard]] double inner_radius(BodyId /*body*/) const override { return inner_radius_; }
    [[nodiscard]] std::span<const Touch> touches_of(EntityId /*body*/) const override { return touches_; }
    [[nodiscard]] std::size_t contact_count() const override { return touches_.size(); }

private:
    struct Platform {
        RigidBody* body;
        double reach;  // from its origin
    };

    [[nodiscard]] RigidBody& body_at(BodyId id) const { return *bodies_[static_cast<std::size_t>(id)]; }
    [[nodiscard]] bool stops_vehicle(const RigidBody& body) const {
        return vehicle_ != nullptr && collides(vehicle_->def.filter, body.def.filter);
    }
    [[nodiscard]] std::vector<NearbyPiece> fixed_pieces_in(const Bounds& region) const;
    [[nodiscard]] std::vector<NearbyPiece> pieces_in_reach(double seconds) const;

    double gravity_;
    std::vector<std::unique_ptr<RigidBody>> bodies_;  // by id
    std::vector<BodyId> free_ids_;

    std::vector<const RigidBody*> fixed_;
    std::vector<NearbyPiece> fixed_pieces_;
    SpatialIndex fixed_index_{4};
    bool index_stale_ = true;
    std::vector<Platform> platforms_;

    RigidBody* vehicle_ = nullptr;
    double inner_radius_ = 0;
    std::optional<VehicleContacts> contacts_;
    std::vector<Touch> touches_;
};

BodyId VehiclePhysics::add(BodyDef def) {
    if (free_ids_.empty()) {
        free_ids_.push_back(static_cast<BodyId>(bodies_.size()));
        bodies_.push_back(std::make_unique<RigidBody>());
    }
    const BodyId id = free_ids_.back();
    free_ids_.pop_back();
    RigidBody& body = body_at(id);
    body.def = std::move(def);
    if (body.def.kind == BodyKind::fixed) {
        fixed_.push_back(&body);
        index_stale_ = true;
    } else if (body.def.kind == BodyKind::kinematic) {
        const Bounds box = bounds_of(body.def);
        const Vec3 middle = lerp(box.min, box.max, 0.5);
        platforms_.push_back({&body, distance(body.centre(), middle) + distance(middle, box.max)});
    } else {
        vehicle_ = &body;
        contacts_.emplace(body, gravity_);
        touches_.clear();
        inner_radius_ = std::numeric_limits<double>::max();
        for (const BodyPiece& piece : body.def.pieces)
            inner_radius_ = std::min(inner_radius_, inner_radius_of(piece.shape));
    }
    return id;
}

void VehiclePhysics::commit() {
    if (!std::exchange(index_stale_, false)) return;
    fixed_pieces_.clear();
    std::vector<Bounds> boxes;
    for (const RigidBody* body : fixed_) {
        for (const BodyPiece& piece : body->def.pieces) {
            fixed_pieces_.push_back({body, &piece});
            boxes.push_back(bounds_of(piece.shape, fixed_pieces_.back().pose()));
        }
    }
    fixed_index_.rebuild(boxes);
}

void VehiclePhysics::remove(BodyId body) {
    const RigidBody* const gone = &body_at(body);
    if (gone == vehicle_) {
        contacts_.reset();
        vehicle_ = nullptr;
    } else if (gone->def.kind == BodyKind::fixed) {
        std::erase(fixed_, gone);
        index_stale_ = true;
    } else {
        std::erase_if(platforms_, [&](const Platform& platform) { return platform.body == gone; });
    }
    body_at(body) = {};
    free_ids_.push_back(body);
}

void VehiclePhysics::set_pose(BodyId body, const Pose& pose) {
    BodyDef& def = body_at(body).def;
    def.pose = pose;
    index_stale_ = index_stale_ || def.kind == BodyKind::fixed;
}

void VehiclePhysics::set_velocity(BodyId body, Vec3 velocity, Vec3 spin) {
    RigidBody& found = body_at(body);
    found.velocity = velocity;
    found.spin = spin;
}

BodyState VehiclePhysics::state_of(BodyId body) const {
    const RigidBody& found = body_at(body);
    return {found.def.pose, found.velocity, found.spin};
}

std::vector<NearbyPiece> VehiclePhysics::fixed_pieces_in(const Bounds& region) const {
    std::vector<std::uint32_t> hits;
    fixed_index_.find(region, hits);
    std::vector<NearbyPiece> found;
    found.reserve(hits.size());
    for (const std::uint32_t hit : hits)
        if (stops_vehicle(*fixed_pieces_[hit].body)) found.push_back(fixed_pieces_[hit]);
    return found;
}

std::vector<NearbyPiece> VehiclePhysics::pieces_in_reach(double seconds) const {
    const Bounds region =
        expanded(bounds_of(vehicle_->def), speculative_distance + length(vehicle_->velocity) * seconds);
    std::vector<NearbyPiece> found = fixed_pieces_in(region);
    for (const auto& [body, reach] : platforms_) {
        if (!stops_vehicle(*body)) continue;
        const Vec3 origin = body->def.pose.position;
        if (!overlaps(region, expanded(stretched({origin, origin}, body->velocity * seconds), reach))) continue;
        for (const BodyPiece& piece : body->def.pieces) found.push_back({body, &piece});
    }
    return found;
}

// Most steps are whole. One is divided where the vehicle meets a platform at speed, and ends where it so meets
// something fixed.
bool VehiclePhysics::step(double seconds, std::span<const BodyPair> passing) {
    constexpr int max_impacts = 3;
    constexpr double shortest = 1e-5;  // seconds
    touches_.clear();
    if (vehicle_ == nullptr) return true;
    RigidBody& vehicle = *vehicle_;
    vehicle.velocity.y += gravity_ * vehicle.def.gravity_scale * seconds;
    vehicle.spin = without_axes(vehicle.spin, vehicle.def.locked.rotation);
    vehicle.velocity = clamp_length(vehicle.allowed(vehicle.velocity), max_speed);
    const auto is_passing = [&](const RigidBody* other) {
        return std::ranges::binary_search(passing, BodyPair{vehicle.def.entity, other->def.entity});
    };
    bool stopped = false;
    for (int impacts = 0; seconds > shortest; ++impacts) {
        std::vector<NearbyPiece> nearby = pieces_in_reach(seconds);
        std::vector<Manifold> manifolds = contacts_->find(nearby, seconds);
        for (const Manifold& manifold : manifolds) touches_.push_back(manifold.touch);
        std::erase_if(manifolds, [&](const Manifold& manifold) { return is_passing(manifold.other); });
        std::erase_if(nearby, [&](const NearbyPiece& piece) { return is_passing(piece.body); });

        solve_velocities(vehicle, manifolds, seconds);
        vehicle.velocity = clamp_length(vehicle.velocity, max_speed);
        vehicle.spin = clamp_length(vehicle.spin, max_spin);
        if (stopped) break;
        const auto impact =
            impacts < max_impacts ? contacts_->first_impact(nearby, seconds, inner_radius_) : std::nullopt;
        solve_positions(vehicle, manifolds, impact ? impact->seconds : seconds);
        if (!impact) break;
        // The driver puts every platform in its place before each step, so they need not finish this one.
        for (const Platform& platform : platforms_)
            platform.body->def.pose = platform.body->pose_after(impact->seconds);
        seconds -= impact->seconds;
        stopped = impact->fixed;
    }
    return true;
}

bool VehiclePhysics::overlaps_fixed(BodyId body, Vec3 offset, double depth, const std::optional<Plane>& plane) const {
    constexpr double across = 0.99;
    RigidBody moved = body_at(body);
    moved.def.pose.position += offset;
    const std::vector<NearbyPiece> nearby = fixed_pieces_in(bounds_of(moved.def));
    return std::ranges::any_of(find_pairs(moved, nearby, {}, 0), [&](const ConvexPair& pair) {
        const auto separation = pair.other.piece->one_way ? std::nullopt : separation_of(pair.own, pair.theirs, 0);
        // It passes what reaches into it from beside its plane.
        return separation && -separation->distance > depth &&
               (!plane || std::abs(dot(separation->normal, plane->normal())) < across);
    });
}

std::optional<SphereCastHit> VehiclePhysics::cast_sphere(BodyId /*body*/, Vec3 from, Vec3 to, double radius) const {
    std::optional<SphereCastHit> first;
    for (const NearbyPiece& near : fixed_pieces_in(expanded(merged({from, from}, {to, to}), radius))) {
        if (near.piece->one_way) continue;
        const auto hit = sweep(sphere_at(from, radius), to - from, near.piece->shape, near.pose());
        if (hit && (!first || hit->fraction < first->fraction)) first = {hit->fraction, hit->gap.normal};
    }
    return first;
}

}  // namespace

std::unique_ptr<Physics> make_vehicle_physics(double gravity, Physics::Capacity /*capacity*/) {
    return std::make_unique<VehiclePhysics>(gravity);
}

}  // namespace helipad::sim
