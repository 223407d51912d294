#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"

// The game's own player, whose place Helipad's characters take.
namespace helipad::formats::godot {

// Searches up to `depth` levels below the node.
bool has_camera(const GodotNode& node, int depth);
// By its name, its scene's name or its group.
bool is_named_player(ImportContext& context, const GodotNode& node);
// By its name and its parent's. Where the scene shows its player's place, a marker must say that it is a start.
bool is_spawn_marker(const GodotNode& marker, bool has_player);
// For a scene where no node is named as the player: the CharacterBody that a person most likely steers. Null if none
// stands out.
const GodotNode* guess_player(SceneAnimator& animator, std::span<const GodotNode* const> nodes);

// The player itself, or the CharacterBody under it.
const GodotNode& body_of_player(const GodotNode& player);
// Around the player's colliders, in the scene's pixels or in the world. Nothing if it has none.
std::optional<Bounds> bounds_of_player(ImportContext& context, SceneAnimator& animator, const GodotNode& player);
// At the feet of the `bounds`, or else at the node.
void add_spawn_point(ImportContext& context, SceneAnimator& animator, const GodotNode& node,
                     const std::optional<Bounds>& bounds = {});

}  // namespace helipad::formats::godot
