#pragma once

#include <vector>

#include "core/movement/collision/tile_blocks.hpp"

namespace helipad::sim {

// Whether all of a tile's cell is solid, and nothing else is.
bool fills_cell(const TileLayer& layer, const Tile& tile);
// Adds the polygons of the chunk's other solid tiles. Rectangles that continue each other along a row become one.
void add_polygon_blocks(const TileLayer& layer, Cell chunk, const Chunk& cells, std::vector<TileBlock>& blocks);

}  // namespace helipad::sim
