#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/movement/bodies/contact_solver.hpp"

namespace helipad::sim {

// Shapes that are this near have a contact already, which lets them close the gap and no more.
inline constexpr double speculative_distance = 0.02;

struct NearbyPiece {
    const RigidBody* body = nullptr;
    const BodyPiece* piece = nullptr;

    [[nodiscard]] Pose pose() const { return body->def.pose * piece->pose; }
};

// Around all of its pieces.
Bounds bounds_of(const BodyDef& def);

// A piece of the vehicle, and a piece or a facet of something else.
struct ConvexPair {
    Convex own, theirs;
    NearbyPiece other;
};

// Those whose boxes come within `margin` of each other while the vehicle goes by `travel`. There is a limit to how
// many, so that no scenery makes a step slow.
std::vector<ConvexPair> find_pairs(const RigidBody& vehicle, std::span<const NearbyPiece> nearby, Vec3 travel,
                                   double margin);

// Finds a vehicle's contacts, without those that the server ignores: seams, and one-way pieces that it is passing.
class VehicleContacts {
public:
    struct Impact {
        double seconds;
        bool fixed;
    };

    VehicleContacts(const RigidBody& vehicle, double gravity) : vehicle_(vehicle), gravity_(gravity) {}

    std::vector<Manifold> find(std::span<const NearbyPiece> nearby, double seconds);
    // When it first meets something so fast that it would be too deep in that by the end of the step.
    [[nodiscard]] std::optional<Impact> first_impact(std::span<const NearbyPiece> nearby, double seconds,
                                                     double inner_radius) const;

private:
    struct Hit {
        const ConvexPair* pair;
        Separation separation;
    };

    [[nodiscard]] Vec3 relative_velocity(const Hit& hit) const;
    [[nodiscard]] bool skims(const Hit& hit, double seconds) const;
    [[nodiscard]] bool is_ignored(const Hit& hit, double seconds, bool sweeping) const;
    [[nodiscard]] bool was_held(const Hit& hit) const;
    static void remove_inner_edges(std::vector<Hit>& hits);

    const RigidBody& vehicle_;
    double gravity_;
    std::optional<std::vector<const BodyPiece*>> landings_;  // the one-way pieces that held it in the last step
};

}  // namespace helipad::sim
