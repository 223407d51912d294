#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/movement/entities/joint.hpp"

namespace helipad::sim {

enum class BodyId : std::uint32_t { none = 0xffffffff };
enum class BodyKind : std::uint8_t { fixed, kinematic, dynamic };

inline constexpr double max_speed = 500;
inline constexpr double max_spin = 47;
// How deep a body may rest in another.
inline constexpr double penetration_slop = 0.002;

struct BodyPiece {
    Shape shape;
    Pose pose;  // relative to the body
    bool carries = true;
    bool one_way = false;
    bool whole_cells = false;  // of tiles
    Surface surface;           // with its velocity in the body's axes
};

struct BodyDef {
    BodyKind kind = BodyKind::fixed;
    Pose pose;
    std::vector<BodyPiece> pieces;
    double mass = 1;
    MassProperties mass_properties;
    std::optional<Vec3> axis;  // a dynamic body turns only about it, and should move only across it
    EntityId entity = EntityId::none;
    const TileLayer* layer = nullptr;  // if it is made of tiles
    double gravity_scale = 1;
    LockedAxes locked;
    CollisionFilter filter;
    bool reports_contacts = false;
};

struct BodyState {
    Pose pose;
    Vec3 velocity;  // of the centre of mass
    Vec3 spin;
};

// A contact of a dynamic body in the last step. Two dynamic bodies get one each.
struct Touch {
    EntityId body, other;  // none for tiles
    Vec3 normal;           // into `body`
    double depth;
    bool carries;  // whether the touched piece of `other` carries riders
};

// A Touch in more detail, for a body that asks for it.
struct ContactReport {
    EntityId body, other;
    Vec3 point, normal;
    Vec3 approach;  // the other's velocity there, less that of the body's centre, before the step
    double depth;
};

// A rope during one step.
struct RopeStep {
    double length = 0;  // at its start
    double rate = 0;    // at which the winch lets it out
};

struct BodyJoint {
    const Joint* joint;
    BodyId a, b;  // none for the world
    RopeStep rope;
    double max_force;  // so that nothing that is stuck is pulled or driven without bound
};

struct SphereCastHit {
    double fraction;  // of the cast's length
    Vec3 normal;      // out of the surface that was hit
};

// The interface to the rigid-body solver. It holds no state that cannot be made again from
// the entities.
class Physics {
public:
    struct Capacity {
        std::size_t bodies, contacts;
    };
    // A dynamic body, and an entity that passes through it.
    using BodyPair = std::pair<EntityId, EntityId>;

    Physics() = default;
    Physics(const Physics&) = delete;
    Physics& operator=(const Physics&) = delete;
    virtual ~Physics() = default;

    // There must be spare capacity. Call commit() before anything else is done with the new bodies.
    virtual BodyId add(BodyDef def) = 0;
    virtual void commit() = 0;
    // Wakes what it touched.
    virtual void remove(BodyId body) = 0;

    // These two wake nothing.
    virtual void set_pose(BodyId body, const Pose& pose) = 0;
    virtual void set_velocity(BodyId body, Vec3 velocity, Vec3 spin) = 0;

    // `passing` is sorted. False if the contact buffer overflowed, and some contacts were dropped.
    [[nodiscard]] virtual bool step(double seconds, std::span<const BodyPair> passing) = 0;

    // Whether a dynamic body would be deeper than `depth` in something fixed, if it were moved by `offset`.
    [[nodiscard]] virtual bool overlaps_fixed(BodyId body, Vec3 offset, double depth,
                                              const std::optional<Plane>& plane) const = 0;
    // Where a ball that goes from one point to another first meets something fixed that stops the body, and is not on
    // its way out.
    [[nodiscard]] virtual std::optional<SphereCastHit> cast_sphere(BodyId body, Vec3 from, Vec3 to,
                                                                   double radius) const = 0;
    // The radius of the largest sphere within its thinnest piece.
    [[nodiscard]] virtual double inner_radius(BodyId body) const = 0;
    [[nodiscard]] virtual BodyState state_of(BodyId body) const = 0;
    [[nodiscard]] virtual std::span<const Touch> touches_of(EntityId body) const = 0;
    [[nodiscard]] virtual std::size_t contact_count() const = 0;

    // The rest is for a whole world. As it stands, no body sleeps, none is reported, and there is always room.

    // All the joints of the next step.
    virtual void set_joints(std::span<const BodyJoint> /*joints*/) {}
    virtual void keep_awake(BodyId /*body*/) {}
    [[nodiscard]] virtual bool awake(BodyId /*body*/) const { return true; }
    // The entities whose bodies have woken, or been added, since the last call.
    virtual std::vector<EntityId> take_woken() { return {}; }
    // Call when a dynamic body has been put where it may overlap many others. It takes effect at the next commit().
    virtual void check_overlaps(BodyId /*body*/) {}
    // The dynamic bodies that may have come to be in something fixed since the last call, some more than once.
    virtual std::vector<EntityId> take_embedded() { return {}; }
    [[nodiscard]] virtual std::span<const ContactReport> contacts_of(EntityId /*body*/) const { return {}; }
    [[nodiscard]] virtual std::size_t spare_bodies() const { return std::numeric_limits<std::size_t>::max(); }
};

using PhysicsFactory = std::unique_ptr<Physics> (*)(double gravity, Physics::Capacity capacity);

}  // namespace helipad::sim
