#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/formats/import/godot/scene/import_context.hpp"
#include "server/formats/import/level/extrusion.hpp"

namespace helipad::formats::godot {

struct Collider {
    PlacedShape placed;
    const GodotNode* node = nullptr;  // that it comes from
    bool one_way = false;
};

// Gathers the solids that Godot's shapes become. A 2D `frame` leads to the scene's pixels, and a 3D one to the world.
class ColliderBuilder {
public:
    explicit ColliderBuilder(ImportContext& context) : context_(context) {}

    // A CollisionShape or CollisionPolygon.
    void add_collider_2d(const GodotNode& node, const Affine& frame);
    void add_collider_3d(const GodotNode& node, const Affine& frame);
    // A Shape3D resource.
    void add_shape_3d(const GodotNode& node, const GodotObject& shape, const Affine& frame);
    // Exact where the frame lets it keep its type, and otherwise a convex hull.
    void add_solid(const GodotNode& node, const Shape& shape, const Affine& frame);
    void add_hull(const GodotNode& node, std::vector<Vec3> points, const Affine& frame);
    // A simple polygon in XY, from one z to another.
    void add_prism(const GodotNode& node, std::span<const Vec2> polygon, double from_z, double to_z,
                   const Affine& frame);
    void add_convex_2d(const GodotNode& node, std::span<const Vec2> corners, const Affine& frame);

    std::vector<Collider> colliders;

private:
    void add(const GodotNode& node, PlacedShape placed);
    void report_other_shape(const GodotNode& node, const GodotObject& shape);
    void add_mesh(const GodotNode& node, Mesh mesh, const Affine& frame);
    std::vector<std::vector<Vec2>> decompose(const GodotNode& node, std::span<const Vec2> polygon);
    void add_shape_2d(const GodotNode& node, const GodotObject& shape, const Affine& frame);
    void add_round_2d(const GodotNode& node, double radius, double height, const Affine& frame);
    void add_segment(const GodotNode& node, Vec2 from, Vec2 to);

    ImportContext& context_;
};

// The shape with `pose` applied to its points.
Shape transformed_shape(const Shape& shape, const Pose& pose);

// A world boundary is endless in Godot, and here a slab of this size in metres.
inline constexpr double boundary_width = 2000;
inline constexpr double boundary_thickness = 10;
// Nothing in a world is thinner.
inline constexpr double min_thickness = 0.01;

}  // namespace helipad::formats::godot
