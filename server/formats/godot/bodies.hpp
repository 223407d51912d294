#pragma once

#include <vector>

#include "server/formats/godot/pieces.hpp"
#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {

// The solids of a body's colliders.
std::vector<Piece> body_pieces(Context& context, Rig& rig, const Node& body);

// Adds a node to the level: its first piece as the entity, and the others as its parts.
void add_entity(Context& context, Rig& rig, const Node& node, std::vector<Piece> pieces);

}  // namespace helipad::formats::godot
