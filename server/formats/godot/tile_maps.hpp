#pragma once

#include <cstddef>
#include <vector>

#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {

// Instances the tiles that are scenes, as children of the map.
void add_scene_tiles(Context& context, Node& map);

// A layer of a map, in pixels and not yet on a plane.
struct MapLayer {
    const Node* node = nullptr;
    TileLayer layer;
    // Set if the map is tilted or moves, so that no grid of the world can hold it. The layer is then in its own space.
    bool off_grid = false;
    std::size_t cells = 0, solid_cells = 0;
};

std::vector<MapLayer> read_map(Context& context, Rig& rig, const Node& map);
// Once the plane is known.
void add_map_layer(Context& context, Rig& rig, MapLayer map);

}  // namespace helipad::formats::godot
