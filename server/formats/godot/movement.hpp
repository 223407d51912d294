#pragma once

#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {

// Gives an entity, whose shape and pose are set, the follower, track and spin with which `node` moves. It may change
// the pose, and the shape to make up for that. Returns how everything fixed to the node has moved by the first tick.
Pose set_movement(Context& context, Rig& rig, const Node& node, sim::EntityDef& def);

}  // namespace helipad::formats::godot
