#pragma once

#include <cstddef>
#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"

namespace helipad::formats::godot {

// Instances the tiles that are scenes, as children of the map.
void add_scene_tiles(ImportContext& context, GodotNode& map);

// A layer of a map, in pixels and not yet on a plane.
struct TileMapLayer {
    const GodotNode* node = nullptr;
    TileLayer layer;
    // Set if the map is tilted or moves, so that no grid of the world can hold it. The layer is then in its own space.
    bool off_grid = false;
    std::size_t cells = 0, solid_cells = 0;
};

std::vector<TileMapLayer> read_tile_map(ImportContext& context, SceneAnimator& animator, const GodotNode& map);
// Call it once the plane is known.
void add_tile_map_layer(ImportContext& context, SceneAnimator& animator, TileMapLayer map);

}  // namespace helipad::formats::godot
