#pragma once

#include "server/formats/import/godot/animation/scene_animator.hpp"

namespace helipad::formats::godot {

// Gives an entity, whose shape and pose are set, the follower, track and spin with which `node` moves. It may change
// the pose, and the shape to make up for that. Returns how everything fixed to the node has moved by the first tick.
Pose set_motion(ImportContext& context, SceneAnimator& animator, const GodotNode& node, sim::EntityDef& def);

}  // namespace helipad::formats::godot
