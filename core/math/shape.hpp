#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/math/pose.hpp"

namespace helipad {

enum class ShapeType : std::uint8_t { box, sphere, capsule, cylinder, convex, mesh };

// Few enough for one message. A larger surface is several entities.
inline constexpr std::size_t max_mesh_triangles = 1024;
inline constexpr std::size_t max_hull_vertices = 256;

// Counter-clockwise from outside.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
};

class FacetTree;

// A primitive is centred on its pose, and a mesh's vertices are relative to it. Capsules and cylinders stand along Y.
struct Shape {
    ShapeType type = ShapeType::box;
    Vec3 size{1, 1, 1};  // a box's, or that of a box about the origin that holds the mesh
    double radius = 0.5;
    double height = 2;  // from end to end, caps included
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const FacetTree> facets;  // made with the mesh, by the two functions below
};

// A surface, solid from both sides, with nothing inside.
Shape mesh_shape(Mesh mesh);
// `hull` must be closed and convex; sim::convex_hull makes one from points.
Shape convex_shape(Mesh hull);

Bounds bounds_of(const Shape& shape, const Pose& pose);
// How far the shape extends from its origin along a unit vector of its own frame.
double support_distance(const Shape& shape, Vec3 direction);

// A shape's inertia and centre of mass, as a uniform solid.
struct MassProperties {
    Vec3 inertia;  // about `axes`, for each kilogram
    Vec3 centre;
    Quat axes;
};

MassProperties mass_of(const Shape& shape);

}  // namespace helipad
