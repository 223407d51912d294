#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "core/movement/bodies/physics.hpp"

// Conversions between our types and Jolt's.
namespace helipad::sim {

inline JPH::Vec3 to_jolt(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::Quat to_jolt(Quat q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

inline JPH::BodyID to_jolt(BodyId id) {
    return JPH::BodyID(static_cast<JPH::uint32>(id));
}

inline Vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

inline Quat from_jolt(JPH::QuatArg q) {
    return normalized(Quat{q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
}

// Null if it has been removed.
inline JPH::Body* find_body(const JPH::PhysicsSystem& system, JPH::BodyID id) {
    return system.GetBodyLockInterfaceNoLock().TryGetBody(id);
}

// Finds where two bodies overlap, or are within `separation`. Points are from the first one's centre of mass.
void collide(const JPH::Body& a, const JPH::Body& b, float separation, JPH::CollideShapeCollector& collector);

struct BodyShape {
    JPH::RefConst<JPH::Shape> root;
    const JPH::CompoundShape* compound = nullptr;  // within it, if there is more than one piece

    [[nodiscard]] std::size_t piece_at(JPH::SubShapeID id) const;
};

// With its centre of mass at `centre`. Two meshes cannot collide, so a dynamic body's mesh counts as its hull.
BodyShape shape_of_body(std::span<const BodyPiece> pieces, Vec3 centre, bool dynamic);

}  // namespace helipad::sim
