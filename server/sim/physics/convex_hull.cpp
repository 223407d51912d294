#include "server/sim/physics/convex_hull.hpp"

#include <map>

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/ConvexHullBuilder.h>

#include "server/sim/physics/jolt_physics.hpp"

namespace helipad::sim {

std::optional<Shape> convex_hull(std::span<const Vec3> points) {
    constexpr float tolerance = 1e-4F;
    constexpr float least_volume = 1e-10F;
    if (points.size() < 4) return std::nullopt;
    init_jolt();
    JPH::ConvexHullBuilder::Positions positions;
    for (const Vec3 point : points) {
        const Vec3 near = point - points.front();  // where floats are finest
        positions.emplace_back(static_cast<float>(near.x), static_cast<float>(near.y), static_cast<float>(near.z));
    }
    JPH::ConvexHullBuilder builder(positions);
    const char* error = nullptr;
    using Result = JPH::ConvexHullBuilder::EResult;
    const Result result = builder.Initialize(static_cast<int>(max_hull_vertices), tolerance, error);
    if (result != Result::Success && result != Result::MaxVerticesReached) return std::nullopt;
    JPH::Vec3 centre;
    float volume = 0;
    builder.GetCenterOfMassAndVolume(centre, volume);
    if (builder.GetFaces().size() < 4 || volume < least_volume) return std::nullopt;

    Mesh hull;
    std::map<int, std::uint32_t> numbers;
    const auto vertex_of = [&](const JPH::ConvexHullBuilder::Edge* edge) {
        const auto [entry, is_new] = numbers.try_emplace(edge->mStartIdx, hull.vertices.size());
        if (is_new) hull.vertices.push_back(points[static_cast<std::size_t>(edge->mStartIdx)]);
        return entry->second;
    };
    for (const JPH::ConvexHullBuilder::Face* face : builder.GetFaces()) {
        const auto* first = face->mFirstEdge;
        for (const auto* edge = first->mNextEdge; edge->mNextEdge != first; edge = edge->mNextEdge) {
            hull.triangles.push_back({vertex_of(first), vertex_of(edge), vertex_of(edge->mNextEdge)});
        }
    }
    return convex_shape(std::move(hull));
}

}  // namespace helipad::sim
