#pragma once

#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"
#include "server/formats/import/godot/colliders/collider_builder.hpp"

namespace helipad::formats::godot {

// The solids of a body's colliders.
std::vector<Collider> body_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& body);

// Adds a node to the level: its first collider as the entity, and the others as its parts. A collider that is animated
// apart from the body becomes an entity of its own.
void add_entity(ImportContext& context, SceneAnimator& animator, const GodotNode& node,
                std::vector<Collider> colliders);

}  // namespace helipad::formats::godot
