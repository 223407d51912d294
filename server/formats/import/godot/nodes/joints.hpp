#pragma once

#include "server/formats/import/godot/animation/scene_animator.hpp"

namespace helipad::formats::godot {

// Call it once all bodies have their entities.
void add_joint(ImportContext& context, SceneAnimator& animator, const GodotNode& joint);

}  // namespace helipad::formats::godot
