#include "server/sim/physics.hpp"

#include <algorithm>
#include <array>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "server/sim/terrain.hpp"

namespace helipad::sim {
namespace {

constexpr float friction = 0.6F;
constexpr JPH::uint64 carries_nobody = 1;  // a shape's user data

// ---- Between our types and Jolt's ----

JPH::Vec3 to_jolt(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

JPH::Quat to_jolt(Quat q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

JPH::BodyID to_jolt(BodyId id) {
    return JPH::BodyID(static_cast<JPH::uint32>(id));
}

Vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

Quat from_jolt(JPH::QuatArg q) {
    return normalized(Quat{q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
}

JPH::Ref<JPH::Shape> to_jolt(const Shape& shape) {
    constexpr float rounding = 0.02F;  // of edges, which makes shallow contacts cheap to find
    const auto radius = static_cast<float>(shape.radius);
    const auto half_height = static_cast<float>(shape.height / 2);
    if (shape.type == ShapeType::box) {
        const JPH::Vec3 half = to_jolt(shape.size / 2);
        return new JPH::BoxShape(half, std::min(rounding, half.ReduceMin() / 2));
    }
    if (shape.type == ShapeType::cylinder) {
        return new JPH::CylinderShape(half_height, radius, std::min({rounding, radius / 2, half_height / 2}));
    }
    if (shape.type == ShapeType::capsule && half_height > radius) {
        return new JPH::CapsuleShape(half_height - radius, radius);
    }
    return new JPH::SphereShape(radius);
}

JPH::Ref<JPH::Shape> shape_of_piece(const BodyPiece& piece) {
    JPH::Ref<JPH::Shape> shape = to_jolt(piece.shape);
    if (!piece.carries) shape->SetUserData(carries_nobody);
    return shape;
}

JPH::Ref<JPH::Shape> shape_of_body(const std::vector<BodyPiece>& pieces) {
    if (pieces.size() == 1 && pieces.front().pose == Pose{}) return shape_of_piece(pieces.front());
    JPH::StaticCompoundShapeSettings settings;
    for (const BodyPiece& piece : pieces) {
        settings.AddShape(to_jolt(piece.pose.position), to_jolt(piece.pose.rotation), shape_of_piece(piece));
    }
    const JPH::Ref<JPH::Shape> compound = settings.Create().Get();
    return new JPH::OffsetCenterOfMassShape(compound, -compound->GetCenterOfMass());
}

JPH::BodyCreationSettings settings_for(const BodyDef& def) {
    constexpr std::array types{JPH::EMotionType::Static, JPH::EMotionType::Kinematic, JPH::EMotionType::Dynamic};
    constexpr float unlimited = 1e9F;
    const bool loose = def.kind == BodyKind::loose;
    JPH::BodyCreationSettings settings(shape_of_body(def.pieces), to_jolt(def.pose.position),
                                       to_jolt(def.pose.rotation), types.at(static_cast<std::size_t>(def.kind)),
                                       static_cast<JPH::ObjectLayer>(def.kind));
    settings.mFriction = friction;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mMaxLinearVelocity = loose ? static_cast<float>(max_speed) : unlimited;
    settings.mMaxAngularVelocity = loose ? static_cast<float>(max_spin) : unlimited;
    settings.mAllowSleeping = loose;
    settings.mGravityFactor = def.weightless ? 0 : 1;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {.mMass = 1, .mInertia = JPH::Mat44::sIdentity()};
    return settings;
}

// Only ratios of mass matter to the solver, and its floats cannot take extreme ones.
void set_mass(JPH::MotionProperties& properties, const BodyDef& def) {
    const double mass = std::clamp(def.mass, 1e-3, 1e9);
    properties.SetInverseMass(static_cast<float>(1 / mass));
    properties.SetInverseInertia(to_jolt(def.inertia * mass).Reciprocal(), JPH::Quat::sIdentity());
}

// ---- What collides: a layer for each BodyKind, and every pair needs a loose body ----

constexpr auto loose_layer = static_cast<JPH::ObjectLayer>(BodyKind::loose);

struct LayerMap final : JPH::BroadPhaseLayerInterface {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return loose_layer + 1; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
    }
};

struct TreeFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return layer == loose_layer || tree.GetValue() == loose_layer;
    }
};

struct PairFilter final : JPH::ObjectLayerPairFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return a == loose_layer || b == loose_layer;
    }
};

// ---- Contacts ----

struct BodyOwner {
    EntityId entity = EntityId::none;
    const TileLayer* layer = nullptr;
    bool reports_contacts = false;
};

struct ContactRecorder final : JPH::ContactListener {
    std::vector<BodyOwner> owners;  // by body index
    std::span<const Physics::Passing> passing;
    std::vector<Touch> touches;
    std::vector<Contact> reported;
    std::size_t count = 0;

    [[nodiscard]] const BodyOwner& owner_of(const JPH::Body& body) const { return owners[body.GetID().GetIndex()]; }

    // Jolt puts the loose body first.
    JPH::ValidateResult OnContactValidate(const JPH::Body& /*loose*/, const JPH::Body& other, JPH::RVec3Arg origin,
                                          const JPH::CollideShapeResult& hit) override {
        const TileLayer* layer = owner_of(other).layer;
        if (layer == nullptr) return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
        const Vec3 point = from_jolt(origin) + from_jolt(hit.mContactPointOn2);
        return is_seam(*layer, point, normalized(-from_jolt(hit.mPenetrationAxis)))
                   ? JPH::ValidateResult::RejectContact
                   : JPH::ValidateResult::AcceptContact;
    }

    void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override {
        ++count;
        if (a.IsDynamic()) record(a, b, manifold.mSubShapeID2, -1, manifold, settings);
        if (b.IsDynamic()) record(b, a, manifold.mSubShapeID1, 1, manifold, settings);
    }

    void OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override {
        OnContactAdded(a, b, manifold, settings);
    }

    // `side` is 1 if `other` is the manifold's first body, and -1 if it is the second.
    void record(const JPH::Body& loose, const JPH::Body& other, JPH::SubShapeID piece, float side,
                const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
        const Touch touch{owner_of(loose).entity, owner_of(other).entity, from_jolt(side * manifold.mWorldSpaceNormal),
                          manifold.mPenetrationDepth, other.GetShape()->GetSubShapeUserData(piece) != carries_nobody};
        touches.push_back(touch);
        if (owner_of(loose).reports_contacts) {
            const JPH::RVec3 point = manifold.GetWorldSpaceContactPointOn1(0);
            const JPH::Vec3 theirs = other.IsStatic() ? JPH::Vec3::sZero() : other.GetPointVelocity(point);
            reported.push_back({touch.body, touch.other, from_jolt(point), touch.normal,
                                from_jolt(theirs - loose.GetLinearVelocity()), touch.depth});
        }
        if (std::ranges::binary_search(passing, Physics::Passing{touch.body, touch.other})) settings.mIsSensor = true;
        // To friction, a surface that carries nobody stands still.
        if (!touch.carries && other.IsKinematic()) {
            settings.mRelativeLinearSurfaceVelocity =
                side * other.GetPointVelocity(manifold.GetWorldSpaceContactPointOn1(0));
        }
    }
};

}  // namespace

void start_jolt() {
    [[maybe_unused]] static const bool started = [] {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
        return true;
    }();
}

bool overlap_deeply(const Shape& a, const Pose& a_pose, const Shape& b, const Pose& b_pose) {
    start_jolt();
    const JPH::Vec3 unscaled = JPH::Vec3::sOne();
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        to_jolt(a), to_jolt(b), unscaled, unscaled, JPH::Mat44::sRotation(to_jolt(a_pose.rotation)),
        JPH::Mat44::sRotationTranslation(to_jolt(b_pose.rotation), to_jolt(b_pose.position - a_pose.position)), {}, {},
        {}, deepest);
    return deepest.HadHit() && deepest.mHit.mPenetrationDepth > 2 * resting_depth;
}

struct Physics::Engine {
    static constexpr std::size_t scratch_bytes = std::size_t{256} * 1024;
    static constexpr std::size_t scratch_bytes_per_contact = 1024;

    explicit Engine(Capacity capacity)
        : scratch(static_cast<JPH::uint>(
              std::min(scratch_bytes + scratch_bytes_per_contact * capacity.contacts, std::size_t{1} << 30U))) {}

    [[nodiscard]] JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }
    [[nodiscard]] JPH::Body& body(BodyId id) const {
        return *system.GetBodyLockInterfaceNoLock().TryGetBody(to_jolt(id));
    }
    void wake_around(const JPH::Body& body) {
        constexpr float margin = 0.1F;
        JPH::AABox box = body.GetWorldSpaceBounds();
        box.ExpandBy(JPH::Vec3::sReplicate(margin));
        bodies().ActivateBodiesInAABox(box, {}, JPH::SpecifiedObjectLayerFilter(loose_layer));
    }

    LayerMap layers;
    TreeFilter tree_filter;
    PairFilter pair_filter;
    ContactRecorder contacts;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> uncommitted;
};

Physics::Physics(double gravity, Capacity capacity) {
    start_jolt();
    engine_ = std::make_unique<Engine>(capacity);
    JPH::PhysicsSystem& system = engine_->system;
    const auto contacts = static_cast<JPH::uint>(capacity.contacts);
    system.Init(static_cast<JPH::uint>(capacity.bodies), 1, 2 * contacts, contacts, engine_->layers,
                engine_->tree_filter, engine_->pair_filter);
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = static_cast<float>(resting_depth);
    system.SetPhysicsSettings(settings);
    system.SetGravity(to_jolt(up_axis * gravity));
    system.SetContactListener(&engine_->contacts);
    engine_->contacts.owners.resize(capacity.bodies);
}

Physics::~Physics() = default;

BodyId Physics::add(const BodyDef& def) {
    JPH::Body& body = *engine_->bodies().CreateBody(settings_for(def));
    if (def.kind == BodyKind::loose) set_mass(*body.GetMotionProperties(), def);
    engine_->contacts.owners[body.GetID().GetIndex()] = {def.entity, def.layer, def.reports_contacts};
    engine_->uncommitted.push_back(body.GetID());
    if (def.kind == BodyKind::fixed) engine_->wake_around(body);
    return static_cast<BodyId>(body.GetID().GetIndexAndSequenceNumber());
}

// In one batch, since bodies that are added one by one can exhaust the broad phase's nodes.
void Physics::commit() {
    std::vector<JPH::BodyID>& ids = engine_->uncommitted;
    if (ids.empty()) return;
    const auto count = static_cast<int>(ids.size());
    JPH::BodyInterface& bodies = engine_->bodies();
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count), JPH::EActivation::Activate);
    ids.clear();
}

void Physics::remove(BodyId body) {
    engine_->wake_around(engine_->body(body));
    engine_->bodies().RemoveBody(to_jolt(body));
    engine_->bodies().DestroyBody(to_jolt(body));
}

void Physics::set_pose(BodyId body, const Pose& pose) {
    engine_->bodies().SetPositionAndRotation(to_jolt(body), to_jolt(pose.position), to_jolt(pose.rotation),
                                             JPH::EActivation::DontActivate);
}

void Physics::set_velocity(BodyId body, Vec3 velocity, Vec3 spin) {
    engine_->body(body).SetLinearVelocityClamped(to_jolt(velocity));
    engine_->body(body).SetAngularVelocityClamped(to_jolt(spin));
}

void Physics::keep_awake(BodyId body) {
    engine_->bodies().ActivateBody(to_jolt(body));
    engine_->body(body).ResetSleepTimer();
}

void Physics::set_swept(BodyId body, bool swept) {
    engine_->bodies().SetMotionQuality(to_jolt(body),
                                       swept ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete);
}

bool Physics::step(double seconds, std::span<const Passing> passing) {
    ContactRecorder& contacts = engine_->contacts;
    contacts.passing = passing;
    contacts.touches.clear();
    contacts.reported.clear();
    contacts.count = 0;
    const auto error = engine_->system.Update(static_cast<float>(seconds), 1, &engine_->scratch, &engine_->jobs);
    std::ranges::stable_sort(contacts.touches, {}, [](const Touch& touch) { return Passing{touch.body, touch.other}; });
    std::ranges::stable_sort(contacts.reported, {}, [](const Contact& c) { return Passing{c.body, c.other}; });
    return error == JPH::EPhysicsUpdateError::None;
}

bool Physics::awake(BodyId body) const {
    return engine_->body(body).IsActive();
}

BodyState Physics::state_of(BodyId body) const {
    const JPH::Body& found = engine_->body(body);
    return {{from_jolt(found.GetCenterOfMassPosition()), from_jolt(found.GetRotation())},
            from_jolt(found.GetLinearVelocity()),
            from_jolt(found.GetAngularVelocity())};
}

std::span<const Touch> Physics::touches_of(EntityId body) const {
    return std::ranges::equal_range(engine_->contacts.touches, body, {}, &Touch::body);
}

std::span<const Contact> Physics::contacts_of(EntityId body) const {
    return std::ranges::equal_range(engine_->contacts.reported, body, {}, &Contact::body);
}

std::size_t Physics::spare_bodies() const {
    return engine_->system.GetMaxBodies() - engine_->system.GetNumBodies();
}

std::size_t Physics::contact_count() const {
    return engine_->contacts.count;
}

}  // namespace helipad::sim
