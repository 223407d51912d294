#pragma once

#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"

namespace helipad::formats::godot {

// Adds the plain static bodies of a model as one entity, which is named after its instance, and returns those bodies.
std::vector<const GodotNode*> add_model(ImportContext& context, SceneAnimator& animator, const GodotNode& root);

// For an instance of a model that could not be read.
void report_unread_model(ImportContext& context, const GodotNode& instance);

}  // namespace helipad::formats::godot
