#pragma once

#include <optional>
#include <vector>

#include "core/math/tile_layer.hpp"

// Tiles as colliders.
namespace helipad::sim {

// A rectangle of like tiles, a row of like rectangles, or one polygon.
struct TileBlock {
    Shape shape;
    Pose pose;
    bool solid = false;
    bool climbable = false;
    bool one_way = false;
    bool whole_cells = false;
};

// Around all that blocks_of would give, and much cheaper. Nothing if no tile there is solid or climbable.
std::optional<Bounds> bounds_of_blocks(const TileLayer& layer, Cell chunk);
// Covers the chunk's solid and climbable tiles with few blocks, taking `cells` for its contents.
std::vector<TileBlock> blocks_of(const TileLayer& layer, Cell chunk, const Chunk& cells);

}  // namespace helipad::sim
