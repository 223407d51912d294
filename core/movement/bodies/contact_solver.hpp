#pragma once

#include <span>
#include <vector>

#include "core/movement/bodies/contact_rules.hpp"
#include "core/movement/collision/manifold.hpp"

// Sequential impulses for one dynamic body among others that do not give way, so its mass does not matter.
namespace helipad::sim {

struct RigidBody {
    BodyDef def;    // with its pose as it is now
    Vec3 velocity;  // of the centre of mass
    Vec3 spin;

    // Only a dynamic body turns about anything but its origin.
    [[nodiscard]] Vec3 centre() const {
        return def.kind == BodyKind::dynamic ? def.pose * def.mass_properties.centre : def.pose.position;
    }
    [[nodiscard]] Vec3 velocity_at(Vec3 point) const { return velocity + cross(spin, point - centre()); }
    // If its centre went by `shift`, and it turned about that.
    [[nodiscard]] Pose moved(Vec3 shift, Vec3 turn) const;
    [[nodiscard]] Pose pose_after(double seconds) const { return moved(velocity * seconds, spin * seconds); }
    // The part of a move that its axis allows.
    [[nodiscard]] Vec3 allowed(Vec3 move) const;
};

// Where the dynamic body touches one side of another.
struct Manifold {
    const RigidBody* other = nullptr;
    Touch touch;
    std::vector<ContactPoint> points;  // the first of each pair is on the dynamic body
    Surface surface;                   // of the two together, with the other's velocity in the world's axes
};

// Changes the body's velocity and spin, so that in `seconds` it closes no more than the gaps.
void solve_velocities(RigidBody& body, std::span<const Manifold> manifolds, double seconds);
// Moves the body on by `seconds`, and part of the way out of what it is in by then. The others have yet to move.
void solve_positions(RigidBody& body, std::span<const Manifold> manifolds, double seconds);

}  // namespace helipad::sim
