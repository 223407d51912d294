#pragma once

#include <optional>
#include <span>

#include "server/formats/godot/tile_maps.hpp"

// What a scene does not say, since its scripts do: which way it is seen, and how big and nimble a player is.
namespace helipad::formats::godot {

struct Clues {
    std::span<const Node* const> nodes;
    std::span<const MapLayer> layers;
    const Node* player = nullptr;
    std::optional<Bounds> player_bounds;
    bool flat = false;  // whether it is played in 2D
};

Plane choose_plane(Context& context, const Clues& clues);
// Sets the level's settings, once the plane is known.
void suggest_settings(Context& context, const Clues& clues);

}  // namespace helipad::formats::godot
