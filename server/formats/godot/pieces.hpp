#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/formats/godot/context.hpp"
#include "server/formats/level/flat.hpp"

namespace helipad::formats::godot {

struct Piece {
    PlacedShape placed;
    const Node* node = nullptr;  // that it comes from
    bool one_way = false;
};

// Gathers the solids that Godot's shapes become. A 2D `frame` leads to the scene's pixels, and a 3D one to the world.
class Pieces {
public:
    explicit Pieces(Context& context) : context_(context) {}

    // A CollisionShape or CollisionPolygon.
    void add_collider_2d(const Node& node, const Affine& frame);
    void add_collider_3d(const Node& node, const Affine& frame);
    // A Shape3D resource.
    void add_shape_3d(const Node& node, const Properties& shape, const Affine& frame);
    // Exact where the frame lets it keep its type, and otherwise a convex hull.
    void add_solid(const Node& node, const Shape& shape, const Affine& frame);
    void add_hull(const Node& node, std::vector<Vec3> points, const Affine& frame);
    // A simple polygon in XY, from one z to another.
    void add_prism(const Node& node, std::span<const Vec2> polygon, double from_z, double to_z, const Affine& frame);
    void add_convex_2d(const Node& node, std::span<const Vec2> corners, const Affine& frame);

    std::vector<Piece> all;

private:
    void add(const Node& node, PlacedShape placed);
    void add_mesh(const Node& node, Mesh mesh, const Affine& frame);
    std::vector<std::vector<Vec2>> split(const Node& node, std::span<const Vec2> polygon);
    void add_shape_2d(const Node& node, const Properties& shape, const Affine& frame);
    void add_round_2d(const Node& node, double radius, double height, const Affine& frame);
    void add_segment(const Node& node, Vec2 from, Vec2 to);

    Context& context_;
};

// The same solid, given about a frame in which its own pose is `pose`.
Shape rebased(const Shape& shape, const Pose& pose);

// A world boundary is endless in Godot, and here a slab of this size in metres.
inline constexpr double boundary_width = 2000;
inline constexpr double boundary_thickness = 10;
// Nothing in a world is thinner.
inline constexpr double thinnest = 0.01;

}  // namespace helipad::formats::godot
