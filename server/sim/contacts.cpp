#include "server/sim/contacts.hpp"

#include <algorithm>
#include <limits>

#include <Jolt/Physics/Collision/CollideShape.h>

#include "server/sim/tile_blocks.hpp"

namespace helipad::sim {
namespace {

// How far a piece of a body extends along a direction, from the world's origin.
double extent_of(const BodyPiece& piece, const JPH::Body& body, Vec3 direction) {
    const Pose pose = Pose{from_jolt(body.GetPosition()), from_jolt(body.GetRotation())} * piece.pose;
    return dot(pose.position, direction) + reach_along(piece.shape, inverse(pose.rotation) * direction);
}

}  // namespace

struct ContactRecorder::Meeting {
    const JPH::Body* loose;
    const JPH::Body* other;
    std::size_t piece;  // of the other
    Vec3 point;
    Vec3 normal;  // into the loose body
    double depth;

    [[nodiscard]] Vec3 velocity() const {
        const JPH::Vec3 theirs = other->IsStatic() ? JPH::Vec3::sZero() : other->GetPointVelocity(to_jolt(point));
        return from_jolt(loose->GetLinearVelocity() - theirs);
    }
};

void ContactRecorder::start_step(double seconds, double gravity, std::span<const Physics::Passing> passing) {
    constexpr double leeway = 0.003;
    seconds_ = seconds;
    sag_ = resting_depth + leeway + std::abs(gravity) * seconds * seconds;
    passing_ = passing;
    earlier_touches_.swap(touches);
    earlier_landings_.swap(landings_);
    touches.clear();
    landings_.clear();
    reported.clear();
    count = 0;
}

void ContactRecorder::finish_step() {
    using Pair = Physics::Passing;
    std::ranges::stable_sort(touches, {}, [](const Touch& touch) { return Pair{touch.body, touch.other}; });
    std::ranges::stable_sort(reported, {}, [](const Contact& contact) { return Pair{contact.body, contact.other}; });
    std::ranges::sort(landings_, std::less{});
}

const BodyPiece& ContactRecorder::piece_of(const Meeting& meeting) const {
    return owner_of(*meeting.other).pieces[meeting.piece];
}

// A one-way piece stops what was above it a step ago, and goes on holding that while it pushes it out.
bool ContactRecorder::passes_one_way(const Meeting& meeting) {
    constexpr double least_up = 0.5;
    constexpr double shallow = 0.03;
    if (!piece_of(meeting).one_way) return false;
    if (meeting.normal.y < least_up) return true;
    if (meeting.depth <= shallow) return false;
    const Landing landing{meeting.loose->GetID(), meeting.other->GetID(), meeting.piece};
    const double fallen = -dot(meeting.velocity(), meeting.normal) * seconds_;
    if (meeting.depth > shallow + fallen && !std::ranges::binary_search(earlier_landings_, landing, std::less{})) {
        return true;
    }
    landings_.push_back(landing);
    return false;
}

// The edge of a piece is not in the way of a body that slides on a plane if all of the piece lies behind that plane.
bool ContactRecorder::is_ghost(const Meeting& meeting, std::span<const JPH::Vec3> face, Vec3 origin) const {
    constexpr double alike = 0.99999;
    constexpr double least_closing = 0.02;  // metres a second
    constexpr double deepest = 0.02;
    constexpr double none = std::numeric_limits<double>::lowest();
    const BodyPiece& piece = piece_of(meeting);
    const bool triangle = piece.shape.type == ShapeType::mesh;
    if (triangle && face.empty()) return false;
    const Vec3 velocity = meeting.velocity();
    const BodyOwner& slider = owner_of(*meeting.loose);
    const auto skims = [&](Vec3 up, double sunk) {
        const double rising = dot(velocity, up);
        if (dot(up, meeting.normal) > alike || dot(velocity - up * rising, meeting.normal) > -least_closing)
            return false;
        double top = triangle ? none : extent_of(piece, *meeting.other, up);
        if (triangle)
            for (const JPH::Vec3 corner : face) top = std::max(top, dot(origin + from_jolt(corner), up));
        double drop = none;
        for (const BodyPiece& own : slider.pieces) drop = std::max(drop, extent_of(own, *meeting.loose, -up));
        return std::min(rising, 0.0) * seconds_ - drop >= top - sag_ - std::clamp(sunk, 0.0, deepest);
    };
    const auto before = std::ranges::equal_range(earlier_touches_, slider.entity, {}, &Touch::body);
    return skims(up_axis, 0) ||
           std::ranges::any_of(before, [&](const Touch& touch) { return skims(touch.normal, touch.depth); });
}

// Jolt puts a loose body first.
JPH::ValidateResult ContactRecorder::OnContactValidate(const JPH::Body& loose, const JPH::Body& other,
                                                       JPH::RVec3Arg origin, const JPH::CollideShapeResult& hit) {
    const BodyOwner& first = owner_of(loose);
    const BodyOwner& second = owner_of(other);
    const bool both_ways = first.has_one_way && other.IsDynamic();
    if (!second.has_seams && !second.has_one_way && !both_ways) {
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }
    const Vec3 point = from_jolt(origin) + from_jolt(hit.mContactPointOn2);
    const Vec3 normal = normalized(-from_jolt(hit.mPenetrationAxis));
    const double depth = hit.mPenetrationDepth;
    const Meeting meeting{&loose, &other, second.shape.piece_at(hit.mSubShapeID2), point, normal, depth};
    const bool unreal =
        passes_one_way(meeting) ||
        (both_ways &&
         passes_one_way({&other, &loose, first.shape.piece_at(hit.mSubShapeID1), point, -normal, depth})) ||
        (piece_of(meeting).whole_cells && is_seam(*second.layer, point, normal)) ||
        (second.has_seams && is_ghost(meeting, {hit.mShape2Face.data(), hit.mShape2Face.size()}, from_jolt(origin)));
    return unreal ? JPH::ValidateResult::RejectContact : JPH::ValidateResult::AcceptContact;
}

void ContactRecorder::OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                     JPH::ContactSettings& settings) {
    ++count;
    if (a.IsDynamic()) record(a, b, manifold.mSubShapeID2, -1, manifold, settings);
    if (b.IsDynamic()) record(b, a, manifold.mSubShapeID1, 1, manifold, settings);
}

void ContactRecorder::OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                         JPH::ContactSettings& settings) {
    OnContactAdded(a, b, manifold, settings);
}

// `side` is 1 if `other` is the manifold's first body, and -1 if it is the second.
void ContactRecorder::record(const JPH::Body& loose, const JPH::Body& other, JPH::SubShapeID piece, float side,
                             const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
    const BodyOwner& owner = owner_of(other);
    const Touch touch{owner_of(loose).entity, owner.entity, from_jolt(side * manifold.mWorldSpaceNormal),
                      manifold.mPenetrationDepth, owner.pieces[owner.shape.piece_at(piece)].carries};
    touches.push_back(touch);
    if (owner_of(loose).reports_contacts) {
        const JPH::RVec3 point = manifold.GetWorldSpaceContactPointOn1(0);
        const JPH::Vec3 theirs = other.IsStatic() ? JPH::Vec3::sZero() : other.GetPointVelocity(point);
        reported.push_back({touch.body, touch.other, from_jolt(point), touch.normal,
                            from_jolt(theirs - loose.GetLinearVelocity()), touch.depth});
    }
    if (std::ranges::binary_search(passing_, Physics::Passing{touch.body, touch.other})) settings.mIsSensor = true;
    // To friction, a surface that carries nobody stands still.
    if (!touch.carries && other.IsKinematic()) {
        settings.mRelativeLinearSurfaceVelocity =
            side * other.GetPointVelocity(manifold.GetWorldSpaceContactPointOn1(0));
    }
}

}  // namespace helipad::sim
