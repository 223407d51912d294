#pragma once

#include <initializer_list>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyInterface.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>

#include "core/movement/bodies/physics.hpp"

// Collision layers. Each has a tree of its own in the broad phase.
namespace helipad::sim {

inline constexpr auto fixed_layer = static_cast<JPH::ObjectLayer>(BodyKind::fixed);
inline constexpr auto kinematic_layer = static_cast<JPH::ObjectLayer>(BodyKind::kinematic);
inline constexpr auto dynamic_layer = static_cast<JPH::ObjectLayer>(BodyKind::dynamic);
// Dynamic bodies that collide with no other dynamic ones; see overlap_limit.hpp.
inline constexpr JPH::ObjectLayer overlapping_layer = dynamic_layer + 1;

constexpr bool layers_collide(JPH::ObjectLayer a, JPH::ObjectLayer b) {
    return (a >= dynamic_layer) != (b >= dynamic_layer) || (a == dynamic_layer && b == dynamic_layer);
}

struct BroadPhaseLayers final : JPH::BroadPhaseLayerInterface {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return overlapping_layer + 1; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
    }
};

struct BroadPhaseFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return layers_collide(layer, tree.GetValue());
    }
};

struct LayerPairFilter final : JPH::ObjectLayerPairFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return layers_collide(a, b);
    }
};

// The layers that a query searches.
class LayerSet final : public JPH::BroadPhaseLayerFilter {
public:
    LayerSet(std::initializer_list<JPH::ObjectLayer> layers) {
        for (const JPH::ObjectLayer layer : layers) bits_ |= 1U << layer;
    }
    [[nodiscard]] bool ShouldCollide(JPH::BroadPhaseLayer tree) const override {
        return (bits_ >> tree.GetValue() & 1U) != 0;
    }

private:
    unsigned bits_ = 0;
};

// In one batch, since bodies that are added one by one can exhaust the broad phase's nodes. It reorders `ids`.
inline void add_bodies(JPH::BodyInterface& bodies, std::vector<JPH::BodyID>& ids) {
    if (ids.empty()) return;
    const auto count = static_cast<int>(ids.size());
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count), JPH::EActivation::Activate);
}

}  // namespace helipad::sim
