#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/geometry/facets.hpp"
#include "server/sim/entity.hpp"
#include "server/sim/input.hpp"
#include "server/sim/movement_state.hpp"
#include "server/sim/physics.hpp"

namespace helipad::sim {

// What moves an entity.
enum class Role : std::uint8_t {
    fixed,   // nothing
    driven,  // its motion, or its facing
    loose,   // the physics
    puppet,  // sightings, in a replica
    walker,  // a player
    held,    // the character that holds it
    part,    // its parent
};

// A character's state beyond its Entity.
struct Walker {
    std::optional<Steer> steer;
    std::optional<Quat> camera;
    bool jumping = false;

    double yaw = 0;
    Vec3 momentum;
    std::uint32_t grace = 0;
    std::uint32_t ladder_wait = 0;
    EntityId vehicle = EntityId::none;
    bool trapped = false;  // in something fixed, with no way out, so it is to return home

    void set_steer(Steer wanted) {
        if (const double size = length(wanted.direction); size > 1) wanted.direction = wanted.direction * (1 / size);
        steer = wanted;
    }
    void set_camera(Quat rotation) {
        if (rotation != Quat{0, 0, 0, 0}) camera = normalized(rotation);
    }
};

// Whether a loose body is clear of what is fixed. One that is not known to be is held still.
enum class Clearance : std::uint8_t { free, unchecked, trapped };

// A crate's or a helicopter's state beyond its Entity.
struct Loose {
    Vec3 own_spin;         // apart from the carrier's
    Vec3 lift;             // for each kilogram
    Vec3 shove;            // the velocity that characters and scripts have pushed into it since its last step
    Vec3 twirl;            // and the spin
    bool stirred = false;  // a script has touched it since then
    bool urged = false;    // by enough to count as trying to move it
    std::uint32_t grace = 0;
    bool awake = true;
    bool resting = false;
    Clearance clearance = Clearance::unchecked;
    std::vector<EntityId> passing;  // what squeezed it, and now passes through
};

// As a rotation vector.
inline Vec3 turn_between(Quat from, Quat to) {
    return to == from ? Vec3{} : rotation_vector(to * inverse(from));
}

inline Twist twist_between(const Pose& from, const Pose& to, double seconds) {
    return {(to.position - from.position) / seconds, turn_between(from.rotation, to.rotation) / seconds};
}

// An entity as the simulation holds it.
struct Node : Entity {
    // Read-only here. The Scene changes these, because bounds, parts, indexes and sleep must follow.
    const Pose& pose = Entity::pose;
    const Vec3& velocity = Entity::velocity;
    const Vec3& spin = Entity::spin;
    const std::optional<Motion>& motion = Entity::motion;

    Role role = Role::fixed;
    bool dormant = false;        // a loose body that sleeps, and that ticks pass by until it is roused
    bool suspended = false;      // see Scene::drop_suspended
    std::uint32_t filed_at = 0;  // its place in an ObstacleIndex
    Node* whole = this;          // a part's parent
    std::vector<Node*> pieces;   // its parts
    Pose previous;               // before this tick's move
    std::int64_t lap = 0;
    std::optional<Quat> turned_from;  // if it turned after its riders had moved
    std::vector<EntityId> sitters;    // for each seat
    BodyId body = BodyId::none;
    std::unique_ptr<Walker> walker;
    std::unique_ptr<const Loose> loose;  // see Scene::edit_body
    std::unique_ptr<Sighting> sighting;
    bool weightless = false;

    // A character's, which last through seats and teleports.
    bool using_item = false;
    EntityId holding = EntityId::none;
    Effects effects;

    [[nodiscard]] bool solid() const {
        return def->kind != Kind::mob && whole->def->kind != Kind::mob && def->kind != Kind::character &&
               whole->role != Role::held;
    }
    // Whether a character can stand on it, climb it or sit in it.
    [[nodiscard]] bool touchable() const { return solid() || def->climbable || !def->seats.empty(); }
    [[nodiscard]] bool carries() const { return def->carries && whole->def->carries; }
    // Whether it is worth naming as a carrier.
    [[nodiscard]] bool mobile() const {
        if (role != Role::driven) return role != Role::fixed;
        return def->face_movement || guided || def->script || (motion && motion->moves());
    }

    // How far this tick's move takes a point that was fixed to it.
    [[nodiscard]] Vec3 travel_of(Vec3 point) const {
        if (pose.rotation == previous.rotation) return pose.position - previous.position;
        return pose * (inverse(previous) * point) - point;
    }
    [[nodiscard]] Vec3 turn() const { return turn_between(previous.rotation, pose.rotation); }
    [[nodiscard]] Vec3 velocity_at(Vec3 point) const { return velocity + cross(spin, point - pose.position); }
};

// Its centre of mass. The origin of a hull or a mesh may lie outside it.
inline Vec3 centre_of(const Node& node, const Pose& pose) {
    const Shape& shape = node.def->shape;
    return shape.facets ? pose * shape.facets->mass().centre : pose.position;
}

inline Vec3 centre_of(const Node& node) {
    return centre_of(node, node.pose);
}

}  // namespace helipad::sim
