#include "server/sim/physics/jolt_physics.hpp"

#include <algorithm>
#include <array>
#include <new>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "core/math/facet_tree.hpp"
#include "core/movement/bodies/contact_rules.hpp"
#include "server/sim/physics/contact_recorder.hpp"
#include "server/sim/physics/jolt_joints.hpp"
#include "server/sim/physics/jolt_layers.hpp"
#include "server/sim/physics/jolt_shapes.hpp"
#include "server/sim/physics/overlap_limit.hpp"
#include "server/sim/physics/substeps.hpp"

namespace helipad::sim {
namespace {

bool has_mesh(const BodyPiece& piece) {
    return piece.shape.type == ShapeType::mesh;
}

// Jolt's bits are in the same order as ours, with those for turning above those for moving.
JPH::EAllowedDOFs allowed_dofs(const BodyDef& def) {
    const unsigned locked = locked_position_axes(def) | unsigned{def.locked.rotation} << 3U;
    return JPH::EAllowedDOFs::All & ~static_cast<JPH::EAllowedDOFs>(locked);
}

JPH::BodyCreationSettings settings_for(const BodyDef& def, const JPH::Shape* shape) {
    constexpr std::array types{JPH::EMotionType::Static, JPH::EMotionType::Kinematic, JPH::EMotionType::Dynamic};
    constexpr float unlimited = 1e9F;
    const bool dynamic = def.kind == BodyKind::dynamic;
    JPH::BodyCreationSettings settings(shape, to_jolt(def.pose.position), to_jolt(def.pose.rotation),
                                       types.at(static_cast<std::size_t>(def.kind)),
                                       static_cast<JPH::ObjectLayer>(def.kind));
    settings.mUserData = static_cast<JPH::uint64>(def.entity);
    settings.mFriction = static_cast<float>(Surface{}.friction);
    settings.mAllowedDOFs = allowed_dofs(def);
    settings.mEnhancedInternalEdgeRemoval = !dynamic && std::ranges::any_of(def.pieces, has_mesh);
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mMaxLinearVelocity = dynamic ? static_cast<float>(max_speed) : unlimited;
    settings.mMaxAngularVelocity = dynamic ? static_cast<float>(max_spin) : unlimited;
    settings.mMotionQuality = dynamic ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    settings.mAllowSleeping = dynamic;
    settings.mGravityFactor = static_cast<float>(def.gravity_scale);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {.mMass = 1, .mInertia = JPH::Mat44::sIdentity()};
    return settings;
}

// Only ratios of mass matter to the solver, and its floats cannot take extreme ones.
void set_mass(JPH::MotionProperties& properties, const BodyDef& def) {
    const double mass = std::clamp(def.mass, 1e-3, 1e9);
    const bool moves = without_axes({1, 1, 1}, locked_position_axes(def)) != Vec3{};
    properties.SetInverseMass(moves ? static_cast<float>(1 / mass) : 0);
    const auto& [inertia, centre, axes] = def.mass_properties;
    if (!def.axis) return properties.SetInverseInertia(to_jolt(inertia * mass).Reciprocal(), to_jolt(axes));
    // As it turns about nothing else, the axis stays where it is in the body. About the others, no torque turns it.
    const Vec3 own = inverse(def.pose.rotation) * *def.axis;
    const Vec3 share = inverse(axes) * own;
    const double moment = mass * dot(inertia, {share.x * share.x, share.y * share.y, share.z * share.z});
    properties.SetInverseInertia(to_jolt(right_axis / moment),
                                 JPH::Quat::sFromTo(JPH::Vec3::sAxisX(), to_jolt(own.x < 0 ? -own : own)));
}

struct WakeRecorder final : JPH::BodyActivationListener {
    void OnBodyActivated(const JPH::BodyID& /*body*/, JPH::uint64 entity) override {
        woken.push_back(static_cast<EntityId>(entity));
    }
    void OnBodyDeactivated(const JPH::BodyID& /*body*/, JPH::uint64 /*entity*/) override {}

    std::vector<EntityId> woken;
};

// Jolt does not check its allocations, so a failed one would crash the server.
template <auto& Hook>
void throw_without_memory() {
    static const auto original = Hook;
    Hook = [](auto... arguments) -> void* {
        void* const block = original(arguments...);
        if (block == nullptr) throw std::bad_alloc();
        return block;
    };
}

}  // namespace

void init_jolt() {
    [[maybe_unused]] static const bool started = [] {
        JPH::RegisterDefaultAllocator();
        throw_without_memory<JPH::Allocate>();
        throw_without_memory<JPH::Reallocate>();
        throw_without_memory<JPH::AlignedAllocate>();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
        return true;
    }();
}

bool overlap_deeply(const Shape& a, const Pose& a_pose, const Shape& b, const Pose& b_pose) {
    init_jolt();
    // Each about its origin, and the first at the world's, where floats are finest.
    const bool both_faceted = a.facets && b.facets;
    const bool first_as_hull = both_faceted && (a.facets->is_solid_hull() || !b.facets->is_solid_hull());
    const BodyShape first = shape_of_body(std::array{BodyPiece{a}}, {}, first_as_hull);
    const BodyShape second = shape_of_body(std::array{BodyPiece{b}}, {}, both_faceted && !first_as_hull);
    const JPH::Vec3 unscaled = JPH::Vec3::sOne();
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        first.root, second.root, unscaled, unscaled, JPH::Mat44::sRotation(to_jolt(a_pose.rotation)),
        JPH::Mat44::sRotationTranslation(to_jolt(b_pose.rotation), to_jolt(b_pose.position - a_pose.position)), {}, {},
        {}, deepest);
    return deepest.HadHit() && deepest.mHit.mPenetrationDepth > 2 * penetration_slop;
}

namespace {

struct JoltContext {
    static constexpr std::size_t scratch_bytes = std::size_t{256} * 1024;
    static constexpr std::size_t scratch_bytes_per_contact = 1024;

    explicit JoltContext(Physics::Capacity capacity)
        : scratch(static_cast<JPH::uint>(
              std::min(scratch_bytes + scratch_bytes_per_contact * capacity.contacts, std::size_t{1} << 30U))) {}

    [[nodiscard]] JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }
    [[nodiscard]] JPH::Body& body(BodyId id) const { return *find_body(system, to_jolt(id)); }
    // Whether a body may be inside what a query has hit.
    [[nodiscard]] bool passes(BodyId id, const JPH::CollideShapeResult& hit) const {
        const BodyUserData& owner = contacts.user_data[hit.mBodyID2.GetIndex()];
        return owner.pieces[owner.shape.piece_at(hit.mSubShapeID2)].one_way ||
               !contacts.may_collide(to_jolt(id), hit.mBodyID2);
    }
    std::vector<JPH::BodyID> wake_around(const JPH::Body& body) {
        constexpr float margin = 0.1F;
        JPH::AABox box = body.GetWorldSpaceBounds();
        box.ExpandBy(JPH::Vec3::sReplicate(margin));
        JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
        system.GetBroadPhaseQuery().CollideAABox(box, near, LayerSet{dynamic_layer, overlapping_layer});
        bodies().ActivateBodies(near.mHits.data(), static_cast<int>(near.mHits.size()));
        return {near.mHits.begin(), near.mHits.end()};
    }

    BroadPhaseLayers layers;
    BroadPhaseFilter tree_filter;
    LayerPairFilter pair_filter;
    ContactRecorder contacts;
    WakeRecorder wakes;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> uncommitted;
    OverlapLimit overlap_limit{system};
    Substeps substeps{system};
    JoltJoints joints{system};
};

class JoltPhysics final : public Physics {
public:
    JoltPhysics(double gravity, Capacity capacity);

    BodyId add(BodyDef def) override;
    void commit() override;
    void remove(BodyId body) override;
    void set_pose(BodyId body, const Pose& pose) override;
    void set_velocity(BodyId body, Vec3 velocity, Vec3 spin) override;
    void set_joints(std::span<const BodyJoint> joints) override;
    void keep_awake(BodyId body) override;
    void check_overlaps(BodyId body) override;
    [[nodiscard]] bool step(double seconds, std::span<const BodyPair> passing) override;
    std::vector<EntityId> take_woken() override;
    std::vector<EntityId> take_embedded() override;
    [[nodiscard]] bool overlaps_fixed(BodyId body, Vec3 offset, double depth,
                                      const std::optional<Plane>& plane) const override;
    [[nodiscard]] std::optional<SphereCastHit> cast_sphere(BodyId body, Vec3 from, Vec3 to,
                                                           double radius) const override;
    [[nodiscard]] double inner_radius(BodyId body) const override;
    [[nodiscard]] bool awake(BodyId body) const override;
    [[nodiscard]] BodyState state_of(BodyId body) const override;
    [[nodiscard]] std::span<const Touch> touches_of(EntityId body) const override;
    [[nodiscard]] std::span<const ContactReport> contacts_of(EntityId body) const override;
    [[nodiscard]] std::size_t spare_bodies() const override;
    [[nodiscard]] std::size_t contact_count() const override;

private:
    JoltContext jolt_;
};

JoltPhysics::JoltPhysics(double gravity, Capacity capacity) : jolt_(capacity) {
    JPH::PhysicsSystem& system = jolt_.system;
    const auto contacts = static_cast<JPH::uint>(capacity.contacts);
    system.Init(static_cast<JPH::uint>(capacity.bodies), 1, 2 * contacts, contacts, jolt_.layers, jolt_.tree_filter,
                jolt_.pair_filter);
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = static_cast<float>(penetration_slop);
    system.SetPhysicsSettings(settings);
    system.SetGravity(to_jolt(up_axis * gravity));
    jolt_.contacts.attach_to(system);
    system.SetBodyActivationListener(&jolt_.wakes);
    jolt_.contacts.user_data.resize(capacity.bodies);
}

BodyId JoltPhysics::add(BodyDef def) {
    const bool dynamic = def.kind == BodyKind::dynamic;
    const BodyShape shape = shape_of_body(def.pieces, dynamic ? def.mass_properties.centre : Vec3{}, dynamic);
    JPH::Body& body = *jolt_.bodies().CreateBody(settings_for(def, shape.root));
    if (dynamic) set_mass(*body.GetMotionProperties(), def);
    const auto is_faceted = [](const BodyPiece& piece) { return piece.shape.facets != nullptr; };
    const bool has_seams = def.layer != nullptr || (!dynamic && std::ranges::any_of(def.pieces, is_faceted));
    const bool has_one_way = std::ranges::any_of(def.pieces, &BodyPiece::one_way);
    const bool has_surfaces =
        std::ranges::any_of(def.pieces, [](const BodyPiece& piece) { return piece.surface != Surface{}; });
    jolt_.contacts.user_data[body.GetID().GetIndex()] = {
        def.entity,  def.layer,  std::move(def.pieces), shape, def.reports_contacts, has_seams,
        has_one_way, def.filter, has_surfaces};
    jolt_.uncommitted.push_back(body.GetID());
    if (dynamic) {
        jolt_.overlap_limit.add_arrival(body.GetID());
        jolt_.substeps.add(body);
    }
    return static_cast<BodyId>(body.GetID().GetIndexAndSequenceNumber());
}

void JoltPhysics::commit() {
    std::vector<JPH::BodyID>& ids = jolt_.uncommitted;
    add_bodies(jolt_.bodies(), ids);
    for (const JPH::BodyID id : std::exchange(ids, {})) {
        const JPH::Body& body = *find_body(jolt_.system, id);
        if (!body.IsStatic()) continue;
        for (const JPH::BodyID near : jolt_.wake_around(body))
            jolt_.contacts.embedded.push_back(jolt_.contacts.user_data[near.GetIndex()].entity);
    }
    jolt_.overlap_limit.update(jolt_.contacts.dynamic_pair_count);
}

void JoltPhysics::remove(BodyId body) {
    jolt_.joints.remove_those_of(to_jolt(body));
    jolt_.wake_around(jolt_.body(body));
    jolt_.bodies().RemoveBody(to_jolt(body));
    jolt_.bodies().DestroyBody(to_jolt(body));
    jolt_.contacts.user_data[to_jolt(body).GetIndex()] = {};
}

void JoltPhysics::set_pose(BodyId body, const Pose& pose) {
    jolt_.bodies().SetPositionAndRotation(to_jolt(body), to_jolt(pose.position), to_jolt(pose.rotation),
                                          JPH::EActivation::DontActivate);
}

void JoltPhysics::set_velocity(BodyId body, Vec3 velocity, Vec3 spin) {
    jolt_.body(body).SetLinearVelocityClamped(to_jolt(velocity));
    jolt_.body(body).SetAngularVelocityClamped(to_jolt(spin));
}

void JoltPhysics::set_joints(std::span<const BodyJoint> joints) {
    jolt_.joints.update(joints);
    std::vector<BodyPair>& joined = jolt_.contacts.joined;
    joined.clear();
    for (const BodyJoint& body_joint : joints) {
        const Joint& joint = *body_joint.joint;
        if (joint.type != JointType::rope && joint.a != EntityId::none) joined.emplace_back(joint.a, joint.b);
    }
    std::ranges::sort(joined);
}

void JoltPhysics::keep_awake(BodyId body) {
    jolt_.bodies().ActivateBody(to_jolt(body));
    jolt_.body(body).ResetSleepTimer();
}

void JoltPhysics::check_overlaps(BodyId body) {
    jolt_.overlap_limit.add_arrival(to_jolt(body));
}

bool JoltPhysics::step(double seconds, std::span<const BodyPair> passing) {
    ContactRecorder& contacts = jolt_.contacts;
    Substeps& substeps = jolt_.substeps;
    substeps.start(seconds, passing, contacts.count);
    contacts.start_step(seconds, jolt_.system.GetGravity().GetY(), passing);
    bool complete = true;
    while (const std::optional<double> substep = substeps.next()) {
        contacts.start_substep(*substep);
        const auto error = jolt_.system.Update(static_cast<float>(*substep), 1, &jolt_.scratch, &jolt_.jobs);
        complete = complete && error == JPH::EPhysicsUpdateError::None;
    }
    contacts.finish_step();
    substeps.finish(contacts.touches);
    return complete;
}

std::vector<EntityId> JoltPhysics::take_embedded() {
    return std::exchange(jolt_.contacts.embedded, {});
}

bool JoltPhysics::overlaps_fixed(BodyId body, Vec3 offset, double depth, const std::optional<Plane>& plane) const {
    constexpr double across = 0.99;
    const JPH::Body& dynamic = jolt_.body(body);
    const JPH::RMat44 transform = dynamic.GetCenterOfMassTransform().PostTranslated(to_jolt(offset));
    JPH::CollideShapeSettings settings;
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> overlaps;
    jolt_.system.GetNarrowPhaseQueryNoLock().CollideShape(dynamic.GetShape(), JPH::Vec3::sOne(), transform, settings,
                                                          transform.GetTranslation(), overlaps, LayerSet{fixed_layer});
    return std::ranges::any_of(overlaps.mHits, [&](const JPH::CollideShapeResult& hit) {
        if (hit.mPenetrationDepth <= depth || jolt_.passes(body, hit)) return false;
        if (!plane || std::abs(dot(normalized(from_jolt(hit.mPenetrationAxis)), plane->normal())) < across) return true;
        // It passes what reaches into it from beside its plane, and a floor that it lies in.
        const bool covers_centre = hit.mContactPointOn2.Dot(hit.mPenetrationAxis.Normalized()) < -depth;
        const bool tiles = jolt_.contacts.user_data[hit.mBodyID2.GetIndex()].layer != nullptr;
        return covers_centre && (tiles || plane->kind == PlaneKind::wall);
    });
}

std::optional<SphereCastHit> JoltPhysics::cast_sphere(BodyId body, Vec3 from, Vec3 to, double radius) const {
    const JPH::SphereShape ball(static_cast<float>(radius));
    ball.SetEmbedded();
    const JPH::RShapeCast cast(&ball, JPH::Vec3::sOne(), JPH::RMat44::sTranslation(to_jolt(from)), to_jolt(to - from));
    JPH::ShapeCastSettings settings;
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    settings.mReturnDeepestPoint = true;
    JPH::AllHitCollisionCollector<JPH::CastShapeCollector> met;
    jolt_.system.GetNarrowPhaseQueryNoLock().CastShape(cast, settings, to_jolt(from), met, LayerSet{fixed_layer});
    // However flat its path is, a long one may take the ball's centre through a floor.
    constexpr double flat = 0.01;
    const double glancing = std::min(flat * distance(from, to), radius / 2);
    std::optional<SphereCastHit> first;
    for (const JPH::ShapeCastResult& hit : met.mHits) {
        const Vec3 normal = normalized(-from_jolt(hit.mPenetrationAxis));
        if (jolt_.passes(body, hit) || dot(normal, from - to) < glancing) continue;
        if (!first || hit.mFraction < first->fraction) first = {hit.mFraction, normal};
    }
    return first;
}

double JoltPhysics::inner_radius(BodyId body) const {
    return jolt_.body(body).GetShape()->GetInnerRadius();
}

std::vector<EntityId> JoltPhysics::take_woken() {
    return std::exchange(jolt_.wakes.woken, {});
}

bool JoltPhysics::awake(BodyId body) const {
    return jolt_.body(body).IsActive();
}

BodyState JoltPhysics::state_of(BodyId body) const {
    const JPH::Body& found = jolt_.body(body);
    return {{from_jolt(found.GetPosition()), from_jolt(found.GetRotation())},
            from_jolt(found.GetLinearVelocity()),
            from_jolt(found.GetAngularVelocity())};
}

std::span<const Touch> JoltPhysics::touches_of(EntityId body) const {
    return std::ranges::equal_range(jolt_.contacts.touches, body, {}, &Touch::body);
}

std::span<const ContactReport> JoltPhysics::contacts_of(EntityId body) const {
    return std::ranges::equal_range(jolt_.contacts.reported, body, {}, &ContactReport::body);
}

std::size_t JoltPhysics::spare_bodies() const {
    return jolt_.system.GetMaxBodies() - jolt_.system.GetNumBodies();
}

std::size_t JoltPhysics::contact_count() const {
    return jolt_.contacts.count;
}

}  // namespace

std::unique_ptr<Physics> make_jolt_physics(double gravity, Physics::Capacity capacity) {
    init_jolt();
    return std::make_unique<JoltPhysics>(gravity, capacity);
}

}  // namespace helipad::sim
