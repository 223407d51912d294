#include "server/sim/physics/substeps.hpp"

#include <vector>

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include "server/sim/physics/jolt_layers.hpp"
#include "server/sim/physics/jolt_shapes.hpp"

namespace helipad::sim {
namespace {

constexpr std::size_t max_substeps = 64;
constexpr std::size_t min_substep_limit = 4;
// Each substep costs as much as a step, so a busy world gets fewer: this many, over its awake bodies and contacts.
constexpr std::size_t substep_work_budget = 4000;
// Likewise for the pairs that are looked at closely before each.
constexpr int max_pairs = 512;
// Dynamic bodies that go less far than this past each other are left to their sweeps, or every spill of small things
// would divide the step.
constexpr double min_dynamic_travel = 0.12;

EntityId entity_of(const JPH::Body& body) {
    return static_cast<EntityId>(body.GetUserData());
}

double inner_radius_of(const JPH::Body& body) {
    return body.IsDynamic() ? body.GetShape()->GetInnerRadius() : std::numeric_limits<double>::max();
}

// From its centre to its furthest point, or nothing if it makes no difference how it is turned.
float bounding_radius_of(const JPH::Body& body) {
    if (body.GetShape()->GetSubType() == JPH::EShapeSubType::Sphere) return 0;
    const JPH::AABox box = body.GetShape()->GetLocalBounds();
    return JPH::Vec3::sMax(box.mMin.Abs(), box.mMax.Abs()).Length();
}

// Of its fastest point.
double top_speed_of(const JPH::Body& body) {
    const float spin = body.GetAngularVelocity().Length();
    return body.GetLinearVelocity().Length() + (spin > 0 ? spin * bounding_radius_of(body) : 0);
}

JPH::AABox swept_bounds(const JPH::Body& body, double seconds) {
    const auto time = static_cast<float>(seconds);
    JPH::AABox box = body.GetWorldSpaceBounds();
    box.ExpandBy(
        JPH::Vec3::sReplicate(std::min(body.GetAngularVelocity().Length() * time, 2.0F) * bounding_radius_of(body)));
    JPH::AABox end = box;
    end.Translate(body.GetLinearVelocity() * time);
    box.Encapsulate(end);
    return box;
}

// Two bodies that may meet, of which the first is dynamic, and the smaller if both are.
class ApproachingPair {
public:
    ApproachingPair(const JPH::Body& a, const JPH::Body& b, double gravity)
        : small_(!b.IsDynamic() || (a.IsDynamic() && bounding_radius_of(a) <= bounding_radius_of(b)) ? a : b),
          large_(&small_ == &a ? b : a),
          depth_(2 * slow_travel(std::min(inner_radius_of(a), inner_radius_of(b)))),
          speed_((small_.GetLinearVelocity() - large_.GetPointVelocity(small_.GetCenterOfMassPosition())).Length() +
                 (small_.GetAngularVelocity() - large_.GetAngularVelocity()).Length() * bounding_radius_of(small_)),
          gravity_(large_.IsDynamic() ? 0 : std::abs(gravity)) {}

    [[nodiscard]] double travel(double seconds) const { return (speed_ + gravity_ * seconds) * seconds; }
    [[nodiscard]] bool is_fast(double seconds) const { return travel(seconds) > depth_; }

    // Until they touch, or if they do, until they could be too deep in each other. At most `seconds`.
    [[nodiscard]] double safe_time(double seconds) const {
        constexpr double touching = 0.015;
        constexpr double most_turn = 0.2;  // radians, within which an arc is as good as its tangent
        JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> nearest;
        collide(small_, large_, static_cast<float>(travel(seconds)), nearest);
        const double spin = bounding_radius_of(large_) > 0 ? large_.GetAngularVelocity().Length() : 0;
        double time = nearest.HadHit() && spin * seconds > most_turn ? most_turn / spin : seconds;
        for (const JPH::CollideShapeResult& hit : nearest.mHits) {
            const JPH::RVec3 point = small_.GetCenterOfMassPosition() + hit.mContactPointOn1;
            const JPH::Vec3 way = hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
            const double gap = -hit.mPenetrationDepth;
            const double closing = (small_.GetPointVelocity(point) - large_.GetPointVelocity(point)).Dot(way) +
                                   (gap > touching ? gravity_ * time * std::abs(way.GetY()) : 0);
            if (gap < -depth_ || closing * time <= std::max(gap, 0.0) + depth_) continue;
            time = (gap > touching ? gap : depth_) / closing;
        }
        return time;
    }

private:
    const JPH::Body& small_;
    const JPH::Body& large_;
    double depth_;  // from which the solver still parts them the right way
    double speed_;
    double gravity_;  // by which gravity adds to it
};

struct FastBody {
    const JPH::Body* body;
    double speed;
};

std::span<const JPH::BodyID> awake_bodies(const JPH::PhysicsSystem& system) {
    return {system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
            system.GetNumActiveBodies(JPH::EBodyType::RigidBody)};
}

// Platforms first.
std::vector<FastBody> bodies_faster_than(const JPH::PhysicsSystem& system, double slow) {
    std::vector<FastBody> found;
    for (const JPH::BodyID id : awake_bodies(system)) {
        const JPH::Body* const body = find_body(system, id);
        const double speed = top_speed_of(*body);
        if (speed > slow && body->GetObjectLayer() != overlapping_layer) found.push_back({body, speed});
    }
    std::ranges::stable_partition(found, [](const FastBody& fast) { return fast.body->IsKinematic(); });
    return found;
}

// The faster of two looks for the other, since it knows how far off that can be.
std::vector<const JPH::Body*> slower_bodies_in_way(const JPH::PhysicsSystem& system, const FastBody& fast, double slow,
                                                   double seconds) {
    JPH::AABox path = swept_bounds(*fast.body, seconds);
    path.ExpandBy(JPH::Vec3::sReplicate(static_cast<float>(slow * seconds)));
    JPH::AABox range = path;
    range.ExpandBy(JPH::Vec3::sReplicate(static_cast<float>(fast.speed * seconds)));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    system.GetBroadPhaseQuery().CollideAABox(
        range, near, LayerSet{dynamic_layer, fast.body->IsDynamic() ? kinematic_layer : overlapping_layer});
    std::vector<const JPH::Body*> found;
    for (const JPH::BodyID id : near.mHits) {
        const JPH::Body* const other = find_body(system, id);
        if (other != fast.body && top_speed_of(*other) <= fast.speed && path.Overlaps(swept_bounds(*other, seconds)))
            found.push_back(other);
    }
    return found;
}

bool is_left_to_sweep(const JPH::Body& fast, const JPH::Body& other, const ApproachingPair& approach, double seconds) {
    return top_speed_of(other) * seconds <= slow_travel(inner_radius_of(fast)) ||
           (other.IsDynamic() && approach.travel(seconds) < min_dynamic_travel);
}

}  // namespace

void Substeps::add(const JPH::Body& dynamic) {
    min_inner_radius_ = std::min(min_inner_radius_, inner_radius_of(dynamic));
}

void Substeps::start(double seconds, std::span<const Physics::BodyPair> passing, std::size_t contacts) {
    seconds_left_ = seconds;
    passing_ = passing;
    missed_fall_ = 0;
    allowed_ = std::clamp(substep_work_budget / (1 + awake_bodies(system_).size() + contacts), min_substep_limit,
                          max_substeps);
    reserve_ = allowed_ / 2;
}

double Substeps::time_to_next_impact() const {
    const double slow = slow_travel(min_inner_radius_) / seconds_left_;
    double time = seconds_left_;
    int pairs = 0;
    bool platform_near = false;
    for (const FastBody& fast : bodies_faster_than(system_, slow)) {
        for (const JPH::Body* other : slower_bodies_in_way(system_, fast, slow, seconds_left_)) {
            platform_near = platform_near || fast.body->IsKinematic();
            const ApproachingPair approach(*fast.body, *other, system_.GetGravity().GetY());
            // A sweep stops a body at another for the rest of the step, which a platform behind it does not wait for.
            const bool may_be_pushed = platform_near && other->IsDynamic();
            if (!may_be_pushed && is_left_to_sweep(*fast.body, *other, approach, seconds_left_)) continue;
            if (!approach.is_fast(time) || is_passing(passing_, {entity_of(*fast.body), entity_of(*other)})) continue;
            if (++pairs > max_pairs) return 0;
            time = approach.safe_time(time);
        }
    }
    return time;
}

std::optional<double> Substeps::next() {
    constexpr double shortest = 1e-5;  // seconds
    if (seconds_left_ <= 0) return std::nullopt;
    const double least = allowed_ <= reserve_ ? seconds_left_ / static_cast<double>(allowed_) : shortest;
    double length = least < seconds_left_ ? std::max(time_to_next_impact(), least) : seconds_left_;
    if (seconds_left_ - length < shortest) length = seconds_left_;
    --allowed_;
    seconds_left_ -= length;
    missed_fall_ += length * seconds_left_;

    // The solver starts from the last forces, and those of an impact are far too large to go on for longer.
    JPH::PhysicsSettings settings = system_.GetPhysicsSettings();
    settings.mConstraintWarmStart = length < 2 * std::exchange(last_length_, length);
    system_.SetPhysicsSettings(settings);
    return length;
}

void Substeps::finish(std::span<const Touch> touches) {
    if (missed_fall_ == 0) return;
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    for (const JPH::BodyID id : awake_bodies(system_)) {
        const JPH::Body& body = *find_body(system_, id);
        if (!body.IsDynamic() || std::ranges::binary_search(touches, entity_of(body), {}, &Touch::body)) continue;
        const JPH::MotionProperties& motion = *body.GetMotionProperties();
        const JPH::Vec3 fall = system_.GetGravity() * (motion.GetGravityFactor() * static_cast<float>(missed_fall_));
        bodies.SetPosition(id, body.GetPosition() + motion.LockTranslation(fall), JPH::EActivation::DontActivate);
    }
}

}  // namespace helipad::sim
