#include "server/sim/physics/jolt_shapes.hpp"

#include <algorithm>
#include <map>

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "core/math/facet_tree.hpp"
#include "core/movement/collision/convex.hpp"

namespace helipad::sim {
namespace {

using JoltShape = JPH::RefConst<JPH::Shape>;

constexpr auto convex_radius = static_cast<float>(edge_rounding);

JoltShape primitive_of(const Shape& shape) {
    const auto radius = static_cast<float>(shape.radius);
    const auto half_height = static_cast<float>(shape.height / 2);
    if (shape.type == ShapeType::box) {
        const JPH::Vec3 half = to_jolt(shape.size / 2);
        return new JPH::BoxShape(half, std::min(convex_radius, half.ReduceMin() / 2));
    }
    if (shape.type == ShapeType::cylinder) {
        return new JPH::CylinderShape(half_height, radius, std::min({convex_radius, radius / 2, half_height / 2}));
    }
    if (shape.type == ShapeType::capsule && half_height > radius) {
        return new JPH::CapsuleShape(half_height - radius, radius);
    }
    return new JPH::SphereShape(radius);
}

// Null if it is too thin to be one.
JoltShape hull_of(const Mesh& mesh, bool rounded) {
    constexpr float least_inner_radius = 1e-3F;
    constexpr float most_lost_at_a_corner = 0.01F;
    JPH::ConvexHullShapeSettings settings;
    for (const Vec3 vertex : mesh.vertices) settings.mPoints.push_back(to_jolt(vertex));
    settings.mMaxConvexRadius = rounded ? convex_radius : 0;
    settings.mMaxErrorConvexRadius = most_lost_at_a_corner;
    const JPH::ShapeSettings::ShapeResult result = settings.Create();
    return result.IsValid() && result.Get()->GetInnerRadius() > least_inner_radius ? result.Get().GetPtr() : nullptr;
}

JoltShape box_around(const Bounds& bounds) {
    constexpr double thinnest = 0.01;
    const Vec3 size = bounds.max - bounds.min;
    const Shape box{.size = {std::max(size.x, thinnest), std::max(size.y, thinnest), std::max(size.z, thinnest)}};
    return new JPH::RotatedTranslatedShape(to_jolt(lerp(bounds.min, bounds.max, 0.5)), JPH::Quat::sIdentity(),
                                           primitive_of(box));
}

// Jolt's meshes are solid from one side only.
JoltShape one_sided_mesh(const FacetTree& facets, bool back) {
    JPH::TriangleList triangles;
    for (const Facet& facet : facets.all()) {
        const auto& [a, b, c] = facet.corners;
        triangles.emplace_back(to_jolt(a), to_jolt(back ? c : b), to_jolt(back ? b : c));
    }
    const JPH::ShapeSettings::ShapeResult result = JPH::MeshShapeSettings(triangles).Create();
    return result.IsValid() ? JoltShape(result.Get().GetPtr()) : JoltShape(new JPH::EmptyShape);
}

std::vector<JoltShape> shapes_from_facets(const Shape& shape, bool dynamic) {
    const FacetTree& facets = *shape.facets;
    const bool as_hull = dynamic ? !facets.all().empty() : facets.is_solid_hull();
    if (const JoltShape hull = as_hull ? hull_of(*shape.mesh, dynamic) : nullptr; hull != nullptr) return {hull};
    if (dynamic) return {box_around(facets.bounds())};
    return {one_sided_mesh(facets, false), one_sided_mesh(facets, true)};
}

}  // namespace

void collide(const JPH::Body& a, const JPH::Body& b, float separation, JPH::CollideShapeCollector& collector) {
    JPH::CollideShapeSettings settings;
    settings.mMaxSeparationDistance = separation;
    const JPH::Vec3 unscaled = JPH::Vec3::sOne();
    JPH::CollisionDispatch::sCollideShapeVsShape(
        a.GetShape(), b.GetShape(), unscaled, unscaled, JPH::Mat44::sRotation(a.GetRotation()),
        b.GetCenterOfMassTransform().PostTranslated(-a.GetCenterOfMassPosition()), {}, {}, settings, collector);
}

std::size_t BodyShape::piece_at(JPH::SubShapeID id) const {
    if (compound == nullptr) return 0;
    JPH::SubShapeID rest;
    return compound->GetCompoundUserData(compound->GetSubShapeIndexFromID(id, rest));
}

BodyShape shape_of_body(std::span<const BodyPiece> pieces, Vec3 centre, bool dynamic) {
    const BodyPiece& first = pieces.front();
    if (pieces.size() == 1 && first.pose == Pose{} && !first.shape.facets) return {primitive_of(first.shape)};
    JPH::StaticCompoundShapeSettings settings;
    std::map<const FacetTree*, std::vector<JoltShape>> made;  // like tiles share theirs
    for (std::uint32_t number = 0; number < pieces.size(); ++number) {
        const BodyPiece& piece = pieces[number];
        const auto [entry, is_new] = made.try_emplace(piece.shape.facets.get());
        if (!piece.shape.facets) {
            entry->second = {primitive_of(piece.shape)};
        } else if (is_new) {
            entry->second = shapes_from_facets(piece.shape, dynamic);
        }
        for (const JoltShape& shape : entry->second)
            settings.AddShape(to_jolt(piece.pose.position), to_jolt(piece.pose.rotation), shape, number);
    }
    const JPH::Ref<JPH::Shape> all = settings.Create().Get();
    const bool several = all->GetType() == JPH::EShapeType::Compound;
    return {new JPH::OffsetCenterOfMassShape(all, to_jolt(centre) - all->GetCenterOfMass()),
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Jolt has no run-time types
            several ? static_cast<const JPH::CompoundShape*>(all.GetPtr()) : nullptr};
}

}  // namespace helipad::sim
