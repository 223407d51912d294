#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {

// Throws InputError about a key of the entity at that index in the world.
using EntityErrorCallback = std::function<void(std::size_t entity, std::string_view key, const std::string& why)>;

// Dynamic bodies and mobs need a shape with an inside, which a triangle mesh lacks.
constexpr bool needs_hull(sim::EntityKind kind) {
    return kind != sim::EntityKind::solid && kind != sim::EntityKind::platform;
}

// Turns the meshes of crates, helicopters and mobs into hulls, and splits the others until each fits in a message.
void convert_and_split_meshes(WorldDraft& draft, const EntityErrorCallback& fail_entity);

// The convex hull of a shape that has a mesh. A flat mesh gets the minimum thickness.
Shape hull_of(const Shape& shape, WorldDraft& draft);
// Moves the points of a shape that has a mesh so that its origin is their middle, and returns where that was.
Vec3 recentre(Shape& shape);

// Without the triangles that have no area, and the vertices that no triangle uses.
Mesh without_degenerate_triangles(const Mesh& mesh);
// The triangles of any shape; those of a round one are coarse.
std::shared_ptr<const Mesh> triangulate(const Shape& shape);
// Extrudes a convex polygon of either winding along `sweep`.
Mesh prism(std::span<const Vec3> corners, Vec3 sweep);

// The greatest of its extents along its own axes.
double max_extent(const Shape& shape);
// `points` must not be empty.
Bounds bounds_around(std::span<const Vec3> points);

}  // namespace helipad::formats
