#pragma once

#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"
#include "server/formats/import/godot/colliders/collider_builder.hpp"

// The 3D nodes that collide without being bodies.
namespace helipad::formats::godot {

// A CSG node with those below it, if they are only added together.
std::vector<Collider> csg_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& root);
std::vector<Collider> grid_map_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& grid);

}  // namespace helipad::formats::godot
