#include "server/sim/physics/contact_recorder.hpp"

#include <algorithm>
#include <limits>

#include <Jolt/Physics/Collision/CollideShape.h>

#include "core/movement/bodies/contact_rules.hpp"
#include "core/movement/collision/tile_seams.hpp"
#include "server/sim/physics/substeps.hpp"

namespace helipad::sim {
namespace {

constexpr double level_normal_y = 0.996;  // Jolt takes the mean of normals that are this alike

// How far a piece of a body extends along a direction, from the world's origin.
double extent_of(const BodyPiece& piece, const JPH::Body& body, Vec3 direction) {
    const Pose pose = Pose{from_jolt(body.GetPosition()), from_jolt(body.GetRotation())} * piece.pose;
    return dot(pose.position, direction) + support_distance(piece.shape, inverse(pose.rotation) * direction);
}

}  // namespace

struct ContactRecorder::Candidate {
    const JPH::Body* dynamic;
    const JPH::Body* other;
    std::size_t piece;  // of the other
    Vec3 point;
    Vec3 normal;  // into the dynamic body
    double depth;
    std::span<const JPH::Vec3> face;  // the other's, from `origin`
    Vec3 origin;

    [[nodiscard]] Vec3 velocity() const {
        const JPH::Vec3 theirs = other->IsStatic() ? JPH::Vec3::sZero() : other->GetPointVelocity(to_jolt(point));
        return from_jolt(dynamic->GetLinearVelocity() - theirs);
    }
};

void ContactRecorder::start_step(double seconds, double gravity, std::span<const Physics::BodyPair> passing) {
    seconds_ = seconds;
    skim_tolerance_ = skim_tolerance(gravity, seconds);
    passing_ = passing;
    earlier_touches_.swap(touches);
    touches.clear();
    reported.clear();
}

void ContactRecorder::start_substep(double seconds) {
    substep_seconds_ = seconds;
    count = dynamic_pair_count = 0;
    ++substep_;
    earlier_landings_.swap(landings_);
    landings_.clear();
    std::ranges::sort(earlier_landings_, std::less{});
}

void ContactRecorder::finish_step() {
    using Pair = Physics::BodyPair;
    std::ranges::stable_sort(touches, {}, [](const Touch& touch) { return Pair{touch.body, touch.other}; });
    std::ranges::stable_sort(reported, {},
                             [](const ContactReport& contact) { return Pair{contact.body, contact.other}; });
}

const BodyPiece& ContactRecorder::piece_of(const Candidate& candidate) const {
    return user_data_of(*candidate.other).pieces[candidate.piece];
}

// A sweep sees a platform where it arrives, so it would take the rails of one that keeps pace for something in the way.
// Substeps handle fast platforms.
bool ContactRecorder::is_swept_against(const JPH::Body& dynamic, const JPH::Body& other) const {
    const Physics::BodyPair pair{user_data_of(dynamic).entity, user_data_of(other).entity};
    if (is_passing(passing_, pair)) return false;
    if (!other.IsKinematic()) return true;
    const double travel = other.GetPointVelocity(dynamic.GetCenterOfMassPosition()).Length() * substep_seconds_;
    return travel <= slow_travel(dynamic.GetShape()->GetInnerRadius());
}

// A sweep's hit ends the body's step, so one that tumbles along a floor would fall behind what pushes it.
bool ContactRecorder::is_glancing(const Candidate& candidate) const {
    const JPH::Body& other = *candidate.other;
    const Vec3 theirs = other.IsStatic() ? Vec3{} : from_jolt(other.GetLinearVelocity());
    const Vec3 velocity = from_jolt(candidate.dynamic->GetLinearVelocity()) - theirs;
    const double closing = -dot(velocity, candidate.normal);
    const bool pushed = user_data_of(*candidate.dynamic).last_platform_substep == substep_;
    return closing * substep_seconds_ < candidate.dynamic->GetShape()->GetInnerRadius() / 2 ||
           (pushed && other.IsStatic() && closing < length(velocity) / 2);
}

bool ContactRecorder::passes_one_way(const Candidate& candidate) {
    if (!piece_of(candidate).one_way) return false;
    const Landing landing{candidate.dynamic->GetID(), candidate.other->GetID(), candidate.piece};
    const double fallen = -dot(candidate.velocity(), candidate.normal) * seconds_;
    const bool was_held = std::ranges::binary_search(earlier_landings_, landing, std::less{});
    if (!is_stopped_by_one_way(candidate.normal, candidate.depth, fallen, was_held)) return true;
    if (candidate.depth > shallow_landing) landings_.push_back(landing);
    return false;
}

// Whether all of the piece lies behind a plane that the body slides on, and has sunk into by `sunk`.
bool ContactRecorder::skims(const Candidate& candidate, Vec3 up, double sunk) const {
    constexpr double none = std::numeric_limits<double>::lowest();
    const BodyPiece& piece = piece_of(candidate);
    const bool triangle = piece.shape.type == ShapeType::mesh;
    if (triangle && candidate.face.empty()) return false;
    double top = triangle ? none : extent_of(piece, *candidate.other, up);
    if (triangle)
        for (const JPH::Vec3 corner : candidate.face)
            top = std::max(top, dot(candidate.origin + from_jolt(corner), up));
    double drop = none;
    for (const BodyPiece& own : user_data_of(*candidate.dynamic).pieces)
        drop = std::max(drop, extent_of(own, *candidate.dynamic, -up));
    return std::min(dot(candidate.velocity(), up), 0.0) * seconds_ - drop >=
           top - skim_tolerance_ - std::clamp(sunk, 0.0, max_skim_depth);
}

// The edge of a piece is not in the way of a body that skims it.
bool ContactRecorder::is_ghost_contact(const Candidate& candidate) const {
    constexpr double alike = 0.99999;
    const Vec3 velocity = candidate.velocity();
    const auto is_edge_under = [&](Vec3 up, double sunk) {
        const bool supports = !sweeping_ && std::max(dot(up, candidate.normal), candidate.normal.y) > alike;
        return !supports && dot(velocity - up * dot(velocity, up), candidate.normal) <= -min_edge_closing_speed &&
               skims(candidate, up, sunk);
    };
    const auto before =
        std::ranges::equal_range(earlier_touches_, user_data_of(*candidate.dynamic).entity, {}, &Touch::body);
    const bool fast = length(velocity) > min_skim_speed;
    // A ball that has landed hard skims the floor however deep it is in it.
    if (fast && candidate.normal.y > level_normal_y && candidate.normal.y < alike &&
        candidate.dynamic->GetShape()->GetSubType() == JPH::EShapeSubType::Sphere &&
        extent_of(piece_of(candidate), *candidate.other, up_axis) - candidate.point.y < penetration_slop) {
        return true;
    }
    return is_edge_under(up_axis, fast ? max_skim_depth : 0) ||
           std::ranges::any_of(before, [&](const Touch& touch) { return is_edge_under(touch.normal, touch.depth); });
}

bool ContactRecorder::is_hidden_by_tiles(const Candidate& candidate) const {
    const TileLayer* const layer = user_data_of(*candidate.other).layer;
    return layer != nullptr && is_hidden_in_layer(*layer, piece_of(candidate).whole_cells, candidate.point,
                                                  candidate.normal, candidate.velocity(), sweeping_);
}

ContactRecorder::Candidate ContactRecorder::candidate_of(const JPH::Body& dynamic, const JPH::Body& other,
                                                         JPH::RVec3Arg origin,
                                                         const JPH::CollideShapeResult& hit) const {
    return {&dynamic,
            &other,
            user_data_of(other).shape.piece_at(hit.mSubShapeID2),
            from_jolt(origin) + from_jolt(hit.mContactPointOn2),
            normalized(-from_jolt(hit.mPenetrationAxis)),
            hit.mPenetrationDepth,
            {hit.mShape2Face.data(), hit.mShape2Face.size()},
            from_jolt(origin)};
}

// At the edges in a level floor, normals lean and faces are the wrong ones, which would trip a fast body or leave one
// of its corners without support. So each contact with a piece that it skims is made a contact with the top of that
// piece.
class ContactRecorder::FloorContactFlattener final : public JPH::CollideShapeCollector {
public:
    FloorContactFlattener(const ContactRecorder& recorder, const JPH::Body& dynamic, const JPH::Body& other,
                          JPH::CollideShapeCollector& next)
        : JPH::CollideShapeCollector(next), recorder_(recorder), dynamic_(dynamic), other_(other), next_(next) {}

    void AddHit(const JPH::CollideShapeResult& hit) override {
        const Candidate candidate = recorder_.candidate_of(dynamic_, other_, dynamic_.GetCenterOfMassPosition(), hit);
        // A round body has one contact, and that is with the piece right under it.
        const bool rests = !hit.mShape1Face.empty() && (candidate.depth > 0 || candidate.normal.y > level_normal_y);
        if (rests && recorder_.skims(candidate, up_axis, max_skim_depth)) {
            next_.AddHit(flattened(hit));
        } else {
            next_.AddHit(hit);
        }
        if (next_.ShouldEarlyOut()) ForceEarlyOut();
    }

private:
    [[nodiscard]] JPH::CollideShapeResult flattened(JPH::CollideShapeResult hit) const {
        const auto face_of = [&](const JPH::Body& body, JPH::SubShapeID piece, JPH::Vec3 inwards) {
            const JPH::Mat44 pose = body.GetCenterOfMassTransform().PostTranslated(-dynamic_.GetCenterOfMassPosition());
            JPH::Shape::SupportingFace face;
            body.GetShape()->GetSupportingFace(piece, pose.Multiply3x3Transposed(inwards), JPH::Vec3::sOne(), pose,
                                               face);
            return face;
        };
        hit.mPenetrationAxis = -JPH::Vec3::sAxisY();
        hit.mShape1Face = face_of(dynamic_, hit.mSubShapeID1, JPH::Vec3::sAxisY());
        const JPH::Shape::SupportingFace face = face_of(other_, hit.mSubShapeID2, -JPH::Vec3::sAxisY());
        if (face.empty() || hit.mShape1Face.empty()) return hit;
        const auto height = [](JPH::Vec3 corner) { return corner.GetY(); };
        const float top = height(std::ranges::max(face, {}, height));
        // Jolt pushes a body out where the step began, which pitches one that has left that spot far behind.
        const bool far =
            dynamic_.GetLinearVelocity().Length() * recorder_.substep_seconds_ > dynamic_.GetShape()->GetInnerRadius();
        const float bottom = height(std::ranges::min(hit.mShape1Face, {}, height));
        const float excess = far ? std::max(top - bottom - float{penetration_slop}, 0.0F) : 0;
        // Of a slope only the top edge, or its lower points would be kept in place of those that bear the weight.
        constexpr float flush = 1e-3F;
        hit.mShape2Face.clear();
        for (const JPH::Vec3 corner : face)
            if (height(corner) > top - flush) hit.mShape2Face.push_back(corner - JPH::Vec3::sAxisY() * excess);
        return hit;
    }

    const ContactRecorder& recorder_;
    const JPH::Body& dynamic_;
    const JPH::Body& other_;
    JPH::CollideShapeCollector& next_;
};

void ContactRecorder::attach_to(JPH::PhysicsSystem& system) {
    system.SetContactListener(this);
    system.SetSimCollideBodyVsBody([this](const JPH::Body& dynamic, const JPH::Body& other, JPH::Mat44Arg dynamic_pose,
                                          JPH::Mat44Arg other_pose, JPH::CollideShapeSettings& settings,
                                          JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& filter) {
        FloorContactFlattener flattener(*this, dynamic, other, collector);
        const bool flattens =
            user_data_of(other).layer != nullptr && dynamic.GetLinearVelocity().Length() > min_skim_speed;
        sweeping_ = false;
        JPH::PhysicsSystem::sDefaultSimCollideBodyVsBody(dynamic, other, dynamic_pose, other_pose, settings,
                                                         flattens ? flattener : collector, filter);
        sweeping_ = true;
    });
}

bool ContactRecorder::may_collide(JPH::BodyID a, JPH::BodyID b) const {
    const BodyUserData& first = user_data[a.GetIndex()];
    const BodyUserData& second = user_data[b.GetIndex()];
    return collides(first.filter, second.filter) && !is_passing(joined, {first.entity, second.entity});
}

// Jolt puts a dynamic body first.
JPH::ValidateResult ContactRecorder::OnContactValidate(const JPH::Body& dynamic, const JPH::Body& other,
                                                       JPH::RVec3Arg origin, const JPH::CollideShapeResult& hit) {
    if (!may_collide(dynamic.GetID(), other.GetID()) || (sweeping_ && !is_swept_against(dynamic, other)))
        return JPH::ValidateResult::RejectAllContactsForThisBodyPair;
    if (sweeping_ && is_glancing(candidate_of(dynamic, other, origin, hit))) return JPH::ValidateResult::RejectContact;
    const BodyUserData& first = user_data_of(dynamic);
    const BodyUserData& second = user_data_of(other);
    const bool both_ways = first.has_one_way && other.IsDynamic();
    if (!second.has_seams && !second.has_one_way && !both_ways) {
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }
    const Candidate candidate = candidate_of(dynamic, other, origin, hit);
    const bool rejected = passes_one_way(candidate) ||
                          (both_ways && passes_one_way({&other, &dynamic, first.shape.piece_at(hit.mSubShapeID1),
                                                        candidate.point, -candidate.normal, candidate.depth})) ||
                          is_hidden_by_tiles(candidate) || (second.has_seams && is_ghost_contact(candidate));
    // From deep in a block of tiles, the shortest way out may lead into the next block, or out of the plane.
    if (second.layer != nullptr && candidate.depth > dynamic.GetShape()->GetInnerRadius() / 2 &&
        !piece_of(candidate).one_way) {
        const Plane& plane = second.layer->plane;
        const bool across = plane.kind == PlaneKind::wall && std::abs(dot(candidate.normal, plane.normal())) > 0.5;
        if (rejected || across) embedded.push_back(first.entity);
    }
    return rejected ? JPH::ValidateResult::RejectContact : JPH::ValidateResult::AcceptContact;
}

void ContactRecorder::OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                     JPH::ContactSettings& settings) {
    ++count;
    if (a.IsDynamic() && b.IsDynamic()) ++dynamic_pair_count;
    if (a.IsDynamic()) record(a, b, manifold.mSubShapeID2, -1, manifold, settings);
    if (b.IsDynamic()) record(b, a, manifold.mSubShapeID1, 1, manifold, settings);
    if (user_data_of(a).has_surfaces || user_data_of(b).has_surfaces) apply_surfaces(a, b, manifold, settings);
    // Jolt does not validate again a contact from before the joint was made.
    if (!joined.empty() && !may_collide(a.GetID(), b.GetID())) settings.mIsSensor = true;
}

void ContactRecorder::apply_surfaces(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                     JPH::ContactSettings& settings) const {
    const auto surface_of = [&](const JPH::Body& body, JPH::SubShapeID piece) -> const Surface& {
        const BodyUserData& data = user_data_of(body);
        return data.pieces[data.shape.piece_at(piece)].surface;
    };
    const Surface& first = surface_of(a, manifold.mSubShapeID1);
    const Surface& second = surface_of(b, manifold.mSubShapeID2);
    settings.mCombinedFriction = static_cast<float>(combined_friction(first, second));
    settings.mCombinedRestitution = static_cast<float>(combined_bounce(first, second));
    settings.mRelativeLinearSurfaceVelocity +=
        b.GetRotation() * to_jolt(second.velocity) - a.GetRotation() * to_jolt(first.velocity);
}

void ContactRecorder::OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                         JPH::ContactSettings& settings) {
    OnContactAdded(a, b, manifold, settings);
}

// `side` is 1 if `other` is the manifold's first body, and -1 if it is the second.
void ContactRecorder::record(const JPH::Body& dynamic, const JPH::Body& other, JPH::SubShapeID piece, float side,
                             const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
    const BodyUserData& data = user_data_of(other);
    const Touch touch{user_data_of(dynamic).entity, data.entity, from_jolt(side * manifold.mWorldSpaceNormal),
                      manifold.mPenetrationDepth, data.pieces[data.shape.piece_at(piece)].carries};
    touches.push_back(touch);
    if (other.IsKinematic()) user_data[dynamic.GetID().GetIndex()].last_platform_substep = substep_;
    if (user_data_of(dynamic).reports_contacts) {
        const JPH::RVec3 point = manifold.GetWorldSpaceContactPointOn1(0);
        const JPH::Vec3 theirs = other.IsStatic() ? JPH::Vec3::sZero() : other.GetPointVelocity(point);
        reported.push_back({touch.body, touch.other, from_jolt(point), touch.normal,
                            from_jolt(theirs - dynamic.GetLinearVelocity()), touch.depth});
    }
    if (std::ranges::binary_search(passing_, Physics::BodyPair{touch.body, touch.other})) settings.mIsSensor = true;
    // To friction, a surface that carries nobody stands still.
    if (!touch.carries && other.IsKinematic()) {
        settings.mRelativeLinearSurfaceVelocity =
            side * other.GetPointVelocity(manifold.GetWorldSpaceContactPointOn1(0));
    }
}

}  // namespace helipad::sim
