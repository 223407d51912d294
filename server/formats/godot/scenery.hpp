#pragma once

#include <vector>

#include "server/formats/godot/pieces.hpp"
#include "server/formats/godot/rig.hpp"

// The 3D nodes that collide without being bodies.
namespace helipad::formats::godot {

// A CSG node with those below it, if they are only added together.
std::vector<Piece> csg_pieces(Context& context, Rig& rig, const Node& root);
std::vector<Piece> grid_map_pieces(Context& context, Rig& rig, const Node& grid);

}  // namespace helipad::formats::godot
