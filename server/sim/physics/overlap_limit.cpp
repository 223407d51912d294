#include "server/sim/physics/overlap_limit.hpp"

#include <algorithm>
#include <utility>

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include "server/sim/physics/jolt_layers.hpp"
#include "server/sim/physics/jolt_shapes.hpp"

namespace helipad::sim {
namespace {

constexpr int max_overlaps = 8;
// An isolated body may return into others, and push them apart, only while the step has this few contacts.
constexpr std::size_t few_contacts = 256;
constexpr std::size_t retries_per_step = 8;
// Even to find that they do not overlap takes time.
constexpr int max_neighbours = 256;

float size_of(const JPH::Body& body) {
    return body.GetWorldSpaceBounds().GetSize().ReduceMax();
}

// Counts the others that a body is deep in, and stops when it has seen too many. Much smaller ones count it instead.
class OverlapCounter final : public JPH::CollideShapeBodyCollector {
public:
    OverlapCounter(const JPH::PhysicsSystem& system, const JPH::Body& body, int most)
        : system_(system), body_(body), overlaps_left_(most) {}

    void AddHit(const JPH::BodyID& id) override {
        const JPH::Body& other = *find_body(system_, id);
        if (&other == &body_ || 2 * size_of(other) < size_of(body_)) return;
        if (--neighbours_left_ < 0 || (is_deep_in(other) && --overlaps_left_ < 0)) ForceEarlyOut();
    }

private:
    [[nodiscard]] bool is_deep_in(const JPH::Body& other) const {
        constexpr float share_of_radius = 0.1F;
        const float deep = std::max(share_of_radius * body_.GetShape()->GetInnerRadius(), float{2 * penetration_slop});
        JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
        collide(body_, other, 0, deepest);
        return deepest.HadHit() && deepest.mHit.mPenetrationDepth > deep;
    }

    const JPH::PhysicsSystem& system_;
    const JPH::Body& body_;
    int overlaps_left_;
    int neighbours_left_ = max_neighbours;
};

}  // namespace

bool OverlapLimit::overlaps_more_than(const JPH::Body& body, int most) const {
    OverlapCounter counter(system_, body, most);
    // Those that only touch it need no closer look.
    JPH::AABox box = body.GetWorldSpaceBounds();
    box.ExpandBy(JPH::Vec3::sReplicate(-std::min(float{2 * penetration_slop}, box.GetExtent().ReduceMin())));
    system_.GetBroadPhaseQuery().CollideAABox(box, counter, LayerSet{dynamic_layer});
    return counter.ShouldEarlyOut();
}

void OverlapLimit::isolate_arrivals() {
    std::vector<JPH::BodyID> ids = std::exchange(arrivals_, {});
    std::ranges::sort(ids, std::less{});
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    std::erase_if(ids, [&](JPH::BodyID id) {
        const JPH::Body* const body = find_body(system_, id);
        return body == nullptr || body->GetObjectLayer() != dynamic_layer || !overlaps_more_than(*body, max_overlaps);
    });
    if (ids.empty()) return;
    isolated_.insert(isolated_.end(), ids.begin(), ids.end());
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    bodies.RemoveBodies(ids.data(), static_cast<int>(ids.size()));
    for (const JPH::BodyID id : ids) bodies.SetObjectLayer(id, overlapping_layer);
    add_bodies(bodies, ids);
}

void OverlapLimit::update(std::size_t contacts) {
    isolate_arrivals();
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    for (std::size_t turns = std::min(retries_per_step, isolated_.size()); turns > 0; --turns) {
        const JPH::BodyID id = isolated_.front();
        isolated_.pop_front();
        const JPH::Body* const body = find_body(system_, id);
        if (body == nullptr || body->GetObjectLayer() != overlapping_layer) continue;
        if (overlaps_more_than(*body, contacts < few_contacts ? max_overlaps : 0)) {
            isolated_.push_back(id);
        } else {
            bodies.SetObjectLayer(id, dynamic_layer);
            bodies.ActivateBody(id);
        }
    }
}

}  // namespace helipad::sim
