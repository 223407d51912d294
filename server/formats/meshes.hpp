#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "server/formats/sections.hpp"

namespace helipad::formats {

// Throws InputError about a key of the entity at that position in the world.
using Refuse = std::function<void(std::size_t entity, std::string_view key, const std::string& why)>;

// A mesh has no inside, which what is thrown about or senses needs.
constexpr bool needs_hull(sim::Kind kind) {
    return kind != sim::Kind::solid && kind != sim::Kind::platform;
}

// Turns the meshes of crates, helicopters and mobs into hulls, and splits the others until each fits in a message.
void fit_meshes(Draft& draft, const Refuse& refuse);

// Of a shape that has a mesh. A flat one is given the least thickness.
Shape hull_of(const Shape& shape, Draft& draft);
// Moves the points of a shape that has a mesh so that its origin is their middle, and returns where that was.
Vec3 recentre(Shape& shape);

// Without the triangles that have no area, and the vertices that no triangle uses.
Mesh without_slivers(const Mesh& mesh);
// The triangles of any shape; those of a round one are coarse.
std::shared_ptr<const Mesh> surface_of(const Shape& shape);
// The solid that a convex polygon, in either order, sweeps on its way by `sweep`.
Mesh prism(std::span<const Vec3> corners, Vec3 sweep);

// The greatest of its extents along its own axes.
double widest(const Shape& shape);
// `points` must not be empty.
Bounds bounds_around(std::span<const Vec3> points);

}  // namespace helipad::formats
