#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/formats/godot/rig.hpp"

// The game's own player, whose place Helipad's characters take.
namespace helipad::formats::godot {

// Up to `depth` generations below it.
bool has_camera(const Node& node, int depth);
// By its name, its scene's name or its group.
bool is_named_player(Context& context, const Node& node);
// By its name and its parent's. Where the scene shows its player's place, a marker must say that it is a start.
bool marks_a_start(const Node& marker, bool has_player);
// Among nodes of which none is so named: the CharacterBody that a person most likely steers. Null if none stands out.
const Node* guess_player(Rig& rig, std::span<const Node* const> nodes);

// Around the player's colliders, in the scene's pixels or in the world. Nothing if it has none.
std::optional<Bounds> bounds_of_player(Context& context, Rig& rig, const Node& player);
// At the feet of the `bounds`, or else at the node.
void add_spawn_point(Context& context, Rig& rig, const Node& node, const std::optional<Bounds>& bounds = {});

}  // namespace helipad::formats::godot
