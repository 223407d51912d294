#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/ContactListener.h>

#include "server/sim/physics/jolt_shapes.hpp"

namespace helipad::sim {

struct BodyUserData {
    EntityId entity = EntityId::none;
    const TileLayer* layer = nullptr;
    std::vector<BodyPiece> pieces;
    BodyShape shape;
    bool reports_contacts = false;
    bool has_seams = false;
    bool has_one_way = false;
    CollisionFilter filter;
    bool has_surfaces = false;                // other than the default
    std::uint64_t last_platform_substep = 0;  // the last substep in which it touched a kinematic body
};

// Filters out Jolt's ghost and one-way contacts, and records the rest.
class ContactRecorder final : public JPH::ContactListener {
public:
    void attach_to(JPH::PhysicsSystem& system);

    // `passing` is sorted.
    void start_step(double seconds, double gravity, std::span<const Physics::BodyPair> passing);
    void start_substep(double seconds);
    void finish_step();

    JPH::ValidateResult OnContactValidate(const JPH::Body& dynamic, const JPH::Body& other, JPH::RVec3Arg origin,
                                          const JPH::CollideShapeResult& hit) override;
    void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;
    void OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override;

    // By their layers and their joints.
    [[nodiscard]] bool may_collide(JPH::BodyID a, JPH::BodyID b) const;

    std::vector<BodyUserData> user_data;    // by body index
    std::vector<Physics::BodyPair> joined;  // sorted
    std::vector<Touch> touches;
    std::vector<ContactReport> reported;
    std::vector<EntityId> embedded;
    std::size_t count = 0;  // in the last substep
    std::size_t dynamic_pair_count = 0;

private:
    struct Candidate;
    class FloorContactFlattener;
    // A dynamic body, and the body and piece that it has landed on so hard as to sink in.
    using Landing = std::tuple<JPH::BodyID, JPH::BodyID, std::size_t>;

    [[nodiscard]] const BodyUserData& user_data_of(const JPH::Body& body) const {
        return user_data[body.GetID().GetIndex()];
    }
    [[nodiscard]] const BodyPiece& piece_of(const Candidate& candidate) const;
    [[nodiscard]] bool is_swept_against(const JPH::Body& dynamic, const JPH::Body& other) const;
    [[nodiscard]] bool is_glancing(const Candidate& candidate) const;
    bool passes_one_way(const Candidate& candidate);
    [[nodiscard]] Candidate candidate_of(const JPH::Body& dynamic, const JPH::Body& other, JPH::RVec3Arg origin,
                                         const JPH::CollideShapeResult& hit) const;
    [[nodiscard]] bool skims(const Candidate& candidate, Vec3 up, double sunk) const;
    [[nodiscard]] bool is_ghost_contact(const Candidate& candidate) const;
    [[nodiscard]] bool is_hidden_by_tiles(const Candidate& candidate) const;
    void apply_surfaces(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) const;
    void record(const JPH::Body& dynamic, const JPH::Body& other, JPH::SubShapeID piece, float side,
                const JPH::ContactManifold& manifold, JPH::ContactSettings& settings);

    bool sweeping_ = true;  // the contacts being found are those of a fast body's sweep
    double seconds_ = 0;
    double substep_seconds_ = 0;
    std::uint64_t substep_ = 0;
    double skim_tolerance_ = 0;  // how far below a surface a body that slides on it may seem to be heading
    std::span<const Physics::BodyPair> passing_;
    std::vector<Touch> earlier_touches_;
    std::vector<Landing> landings_, earlier_landings_;
};

}  // namespace helipad::sim
