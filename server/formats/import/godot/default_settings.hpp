#pragma once

#include <optional>
#include <span>

#include "server/formats/import/godot/nodes/tile_maps.hpp"

// Evidence for guessing what a Godot game sets in its scripts: the view direction, and the player's size and speed.
namespace helipad::formats::godot {

struct SceneHints {
    std::span<const GodotNode* const> nodes;
    std::span<const TileMapLayer> layers;
    const GodotNode* player = nullptr;
    std::optional<Bounds> player_bounds;
    bool is_2d = false;  // whether it is played in 2D
};

Plane choose_plane(ImportContext& context, const SceneHints& hints);
// Sets the level's settings, once the plane is known.
void set_default_settings(ImportContext& context, const SceneHints& hints);

}  // namespace helipad::formats::godot
